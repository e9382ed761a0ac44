import assert from 'node:assert/strict';
import { ASYNC_BEFORE, model, NOT_EXCLUSIVE } from '../../test/engine/model-builder.js';
import { type Api, inParallel } from '../../test/support/api.js';
import type { Namespace } from '../../test/support/namespace.js';
import { until } from '../../test/support/until.js';

// The second wait would catch a message that arrives twice.
const waitsTwice = (builder) => builder.receiveTask('first', 'paid').receiveTask('second', 'paid').end();
const subscribedBy = {
  api: waitsTwice(model('api')),
  processor: waitsTwice(model('processor').task('queue', { ...ASYNC_BEFORE, ...NOT_EXCLUSIVE })),
};

/**
 * Two processes, each an API and a processor. Each case is started on one while its message is sent to the other, and
 * then sent again. Throws unless every case gets its own message, once.
 */
export async function raceMessages(ns: Namespace, apis: Api[], count: number): Promise<Record<string, number>> {
  for (const each of Object.values(subscribedBy)) await apis[0].deploy(each);
  const send = (api: Api, n: number) =>
    api.post('/v1/messages', { name: 'paid', id: `m${n}`, correlationKey: `race-${n}`, payload: { for: `race-${n}` } });
  const startedAt = performance.now();
  await inParallel(count, 32, async (n) => {
    const [one, other] = n % 2 ? apis : apis.toReversed();
    const type = n % 4 < 2 ? 'api' : 'processor';
    await Promise.all([one.start(type, {}, { businessKey: `race-${n}` }), send(other, n)]);
  });
  const delivered = () => ns.count(`caseline.messages where name = 'paid' and status = 'delivered'`);
  await until(delivered, (seen) => seen === count);
  const seconds = (performance.now() - startedAt) / 1000;
  // Only now: a repeat has its key looked at again, which would mend a race that was lost.
  await inParallel(count, 32, (n) => send(apis[n % 2], n));
  assert.equal(await ns.count(`caseline.messages where name = 'paid'`), count);

  const raced = `caseline.cases where business_key like 'race-%'`;
  const receipts = `(select count(*) from caseline.history, jsonb_array_elements(steps) as step
                     where case_id = cases.id and step ->> 'type' = 'MessageReceived')`;
  assert.equal(await ns.count(`${raced} and dossier ->> 'for' = business_key and ${receipts} = 1`), count);
  return {
    'Messages that each arrived once': count,
    'Of them, taken from the buffer by a new subscription': await ns.count(
      `caseline.history, jsonb_array_elements(steps) as step where step ->> 'type' = 'MessageReceived'
       and steps @> '[{"type": "ElementEntered", "elementId": "first"}]'`,
    ),
    Seconds: seconds,
  };
}

export async function measureMessageRace(ns: Namespace): Promise<Record<string, number>> {
  const processes = await Promise.all([ns.serve('api,processor'), ns.serve('api,processor')]);
  return raceMessages(
    ns,
    processes.map(({ api }) => api),
    10_000,
  );
}
