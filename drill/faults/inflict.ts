import { setTimeout } from 'node:timers/promises';
import { type KindName, kinds } from './kinds.js';
import { untilRecovered } from './recovery.js';
import type { Planned } from './schedule.js';
import type { Users } from './users.js';
import { waitUntil } from './wait.js';
import type { World } from './world.js';

/** Both times are in seconds. */
export interface Outcome {
  kind: KindName;
  victim: string;
  /** From the strike until work has recovered without the victim. Absent where nothing can stand in for it. */
  withoutIt?: number;
  /** From the moment at which it is restarted or thawed until work has recovered. */
  afterReturn: number;
}

/** Strikes, mends and measures. Afterwards everything is whole again, so that no two faults overlap. */
export async function inflict(planned: Planned, world: World, users: Users, signal: AbortSignal): Promise<Outcome> {
  const { aim, isSurvived, downSeconds } = kinds[planned.kind];
  await setTimeout(planned.delayMs, undefined, { signal });
  const { victim, strike, mend } = await aim(world, planned.choice);

  /** The clock starts before the action, and the probes only when it is complete. */
  async function recoveryFrom(action: () => Promise<void> | void): Promise<number> {
    const startedAt = performance.now();
    await action();
    await untilRecovered(world, users, new Date(), signal);
    return (performance.now() - startedAt) / 1000;
  }

  const mendAt = performance.now() + downSeconds * 1000;
  const withoutIt = isSurvived ? await recoveryFrom(strike) : void (await strike());
  await setTimeout(Math.max(0, mendAt - performance.now()), undefined, { signal });
  const afterReturn = await recoveryFrom(mend);

  await waitUntil('every replica to be in sync', signal, world.cluster.isWhole);
  await waitUntil('every process to be ready', signal, world.fleet.isReady);
  return { kind: planned.kind, victim, withoutIt, afterReturn };
}
