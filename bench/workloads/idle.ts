import { setTimeout } from 'node:timers/promises';
import type { Namespace } from '../../test/support/namespace.js';
import { caselineIn } from '../systems/caseline.js';
import type { Ground } from '../systems/system.js';
import type { Figures } from '../tools/statistics.js';
import { watchCpu } from '../tools/usage.js';

const [settleMs, windowMs] = [40_000, 20_000];

export async function measureIdle(ns: Namespace, ground: Ground): Promise<Figures> {
  const { processes } = await caselineIn(ns, ground);
  await setTimeout(settleMs);
  const cpuUsed = watchCpu(processes);
  await setTimeout(windowMs);
  const used = cpuUsed();
  return Object.fromEntries(
    Object.keys(processes).map((name) => [`${name}, % of a core`, (100 * used[name]) / windowMs]),
  );
}
