import { extensions, model, multiInstance, tag } from '../../test/engine/model-builder.js';
import type { Namespace } from '../../test/support/namespace.js';
import { until } from '../../test/support/until.js';

const loop = {
  inputCollection: '= items',
  inputElement: 'item',
  outputCollection: 'results',
  outputElement: '= twice',
};
const forEach = multiInstance({}, extensions(tag('zeebe:loopCharacteristics', loop)));
const fanOut = model('fan-out').serviceTask('each', { 'camunda:topic': 'double' }, forEach).end();

/** One case runs a queued task for each item of a collection, and collects the results. */
export async function measureMultiInstance(ns: Namespace): Promise<Record<string, number>> {
  const { api } = await ns.serve();
  await api.deploy(fanOut);

  async function secondsFor(count: number): Promise<number> {
    const items = Array.from({ length: count }, (_, index) => ({ id: `i${index}`, amount: index }));
    const before = await ns.completedCases();
    const startedAt = performance.now();
    const { id } = await api.start('fan-out', { items });
    await until(async () => (await ns.completedCases()) > before, Boolean, 1_800_000);
    const seconds = (performance.now() - startedAt) / 1000;
    const { results } = (await api.get(`/v1/cases/${id}`)).dossier;
    if (!items.every(({ amount }, index) => results[index] === 2 * amount))
      throw new Error(`Case ${id} has wrong results.`);
    return seconds;
  }

  await secondsFor(3000);
  const [small, large] = [await secondsFor(1000), await secondsFor(10_000)];
  return { '1,000 items, s': small, '10,000 items, s': large, '10,000 as a multiple of 1,000': large / small };
}
