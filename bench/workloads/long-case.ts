import { model } from '../../test/engine/model-builder.js';
import type { Namespace } from '../../test/support/namespace.js';
import { type Figures, percentile } from '../tools/statistics.js';

const [early, late, around] = [10, 1000, 8];
const loop = model('loop')
  .serviceTask('step', { 'camunda:topic': 'count' })
  .exclusive('more')
  .when(`\${count < ${late + around}}`)
  .to('step')
  .from('more')
  .when(`\${count >= ${late + around}}`)
  .end();

/** One case at a time passes the same queued task over a thousand times. A step's time is the mean of 16 around it. */
export async function measureLongCase(ns: Namespace): Promise<Figures> {
  const { api } = await ns.serve();
  await api.deploy(loop);

  async function stepsOfOneCase(): Promise<[number, number]> {
    const { id, status } = await api.run('loop', { count: 0 });
    if (status !== 'completed') throw new Error(`Case ${id} did not complete.`);
    const ends = await ns.db.query('select ended_at as at from caseline.tasks where case_id = $1 order by token_id', [
      id,
    ]);
    const msAt = (step: number) => (ends[step + around - 1].at - ends[step - around - 1].at) / (2 * around);
    return [msAt(early), msAt(late)];
  }

  await stepsOfOneCase();
  const cases = [await stepsOfOneCase(), await stepsOfOneCase(), await stepsOfOneCase()];
  const [tenth, thousandth] = [0, 1].map((index) =>
    percentile(
      cases.map((steps) => steps[index]),
      0.5,
    ),
  );
  return { '10th step, ms': tenth, '1,000th step, ms': thousandth, 'As a multiple': thousandth / tenth };
}
