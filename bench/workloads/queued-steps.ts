import { caselineIn, emptyNamespace } from '../systems/caseline.js';
import type { Ground } from '../systems/system.js';
import type { Bench } from '../tools/grounds.js';
import { tenASecond } from '../tools/open-loop.js';
import { type Figures, percentile, titled } from '../tools/statistics.js';
import { peakOf } from '../tools/throughput.js';

/** As it comes, where a worker goes on with its case's next task, and with every task sent through its topic. */
export async function measureQueuedSteps(bench: Bench): Promise<Figures> {
  return {
    ...titled('By default', await bench.onGround((ground) => measure(ground, {}))),
    ...titled('All by topic', await bench.onGround((ground) => measure(ground, { CASELINE_WORKER_SHORTCUT_MS: '0' }))),
  };
}

async function measure(ground: Ground, env: object): Promise<Figures> {
  const ns = await emptyNamespace(ground);
  const system = await caselineIn(ns, ground, env);
  const peak = await peakOf(system, system.steps, 15_000, 10_000);
  const [{ now }] = await ns.db.query('select now()');
  await tenASecond(system.runSteps);
  // From the beginning of the transaction that creates a task to that of the one which applies its result.
  const tasks = await ns.db.query(
    `select extract(epoch from ended_at - created_at)::float8 * 1000 as ms from caseline.tasks where created_at >= $1`,
    [now],
  );
  const times = tasks.map(({ ms }) => ms);
  return {
    'cases a second': peak['cases a second'],
    'p50 ms a step': percentile(times, 0.5),
    'p99 ms a step': percentile(times, 0.99),
  };
}
