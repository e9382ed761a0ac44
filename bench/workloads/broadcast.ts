import assert from 'node:assert/strict';
import { model } from '../../test/engine/model-builder.js';
import { type Api, inParallel, taskAt } from '../../test/support/api.js';
import type { Cli } from '../../test/support/cli.js';
import type { Namespace } from '../../test/support/namespace.js';
import { until } from '../../test/support/until.js';
import { openLoop, timed } from '../tools/open-loop.js';
import { percentile } from '../tools/statistics.js';

// The second wait would catch a signal that arrives twice.
const listener = model('listener').catchEvent('first', { signal: 'recall' }).catchEvent('second', { signal: 'recall' });
const desk = model('desk').userTask('intake').userTask('review').end();

const anHourMs = 3_600_000;

/**
 * Sends a signal to `count` waiting cases while people work, and kills these processors when a third have it. Throws
 * unless each case gets it once, and people's work gets done between its pages.
 */
export async function broadcastAcrossKill(ns: Namespace, api: Api, processors: Cli[], count: number) {
  await Promise.all([api.deploy(listener), api.deploy(desk)]);
  await inParallel(count, 64, () => api.start('listener'));
  const { messageId } = await api.post('/v1/signals', { name: 'recall' });
  const signal = () => api.get(`/v1/messages/${messageId}`);
  const startedAt = performance.now();

  let [hasEnded, doneMeanwhile] = [false, 0];
  async function workOneTask(): Promise<number> {
    const found = await api.run('desk');
    const ms = await timed(async () => assert.ok(taskAt(await api.complete(found, 'intake'), 'review')));
    if (!hasEnded) doneMeanwhile++;
    return ms;
  }
  const people = openLoop(10, () => !hasEnded, workOneTask);
  let downMs: number;
  try {
    await until(signal, ({ reached }) => reached > count / 3, anHourMs);
    await Promise.all(processors.map((processor) => processor.stop('SIGKILL')));
    assert.ok((await signal()).reached < count, 'The signal had reached every case before the kill.');
    downMs = await timed(() => ns.serve('processor'));
    await until(signal, ({ status }) => status === 'delivered', anHourMs);
  } finally {
    hasEnded = true;
  }
  const seconds = (performance.now() - startedAt) / 1000;
  const handIns = await people;

  const receipts = `(select count(*) from caseline.history, jsonb_array_elements(steps) as step
                     where case_id = cases.id and step ->> 'type' in ('SignalReceived', 'CommandRefused'))`;
  assert.equal(
    await ns.count(`caseline.cases where type = 'listener' and status = 'active' and ${receipts} = 1`),
    count,
  );
  assert.equal((await signal()).reached, count);
  assert.ok(doneMeanwhile > 0, 'No other work was done during the broadcast.');
  return {
    'Cases that each got it once': count,
    Seconds: seconds,
    'Of them, without a processor': downMs / 1000,
    'Hand-ins meanwhile': doneMeanwhile,
    'Hand-in p50, ms': percentile(handIns, 0.5),
    'Hand-in p90, ms': percentile(handIns, 0.9),
  };
}

export async function measureBroadcast(ns: Namespace): Promise<Record<string, number>> {
  const [{ api }, processor] = await Promise.all([ns.serve('api'), ns.serve('processor')]);
  return broadcastAcrossKill(ns, api, [processor], 100_000);
}
