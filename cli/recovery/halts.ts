import { once } from 'node:events';
import { noteComparison, recoveryState } from '../../store/recovery/state.js';
import { missingMigration } from '../../store/setup/checks.js';
import { migrations } from '../../store/setup/statements.js';
import { pause } from '../../streams/service.js';
import { whenServersAnswer } from '../patience.js';
import type { Site } from '../site.js';
import { type BrokeredSite, isBrokered } from '../site.js';
import { UsageError } from '../usage-error.js';
import { findLostFuture } from './lost-future.js';

/** How soon a process notices a halt. */
export const noticeMs = 1000;

/** Refuses a namespace that must not run before it is repaired. Otherwise returns its last halt, for `untilHalted`. */
export async function refuseIfHalted(site: Site, signal: AbortSignal): Promise<string | null> {
  if (!isBrokered(site)) return null;
  const state = await whenServersAnswer({ log: site.log, signal }, async () =>
    (await missingMigration(site.db, migrations)) ? undefined : look(site),
  );
  if (state?.isHalted) throw new UsageError(`Namespace "${site.db.namespace}" is halted. ${state.obstacle}`);
  return state?.haltedAt ?? null;
}

/** For what starts the connector: it would overtake the rows that the repair has yet to send. */
export async function refuseBeforeRepair({ db }: Site): Promise<void> {
  const { obstacle } = await recoveryState(db);
  if (obstacle) throw new UsageError(`A repair must come first. ${obstacle}`);
}

/** Resolves to the reason once there has been a later halt, even one that is over. Without Kafka there are none. */
export async function untilHalted(
  site: Site,
  lastHalt: string | null,
  signal: AbortSignal,
): Promise<string | undefined> {
  if (!isBrokered(site)) return undefined;
  // A look at a silent server must not keep a process that was told to stop from draining.
  return Promise.race([nextHalt(site, lastHalt, signal), once(signal, 'abort').then(() => undefined)]);
}

async function nextHalt(site: BrokeredSite, lastHalt: string | null, signal: AbortSignal): Promise<string | undefined> {
  while (!signal.aborted) {
    // An outage is for the roles to report.
    const state = await look(site).catch(() => undefined);
    if (state && (state.isHalted || state.haltedAt !== lastHalt)) return state.obstacle ?? 'It has been repaired.';
    await pause(noticeMs, signal);
  }
  return undefined;
}

export async function untilHaltEnds({ db }: Site, signal: AbortSignal): Promise<void> {
  const isHalted = async () => (await recoveryState(db).catch(() => undefined))?.isHalted ?? true;
  while (!signal.aborted && (await isHalted())) await pause(noticeMs / 4, signal);
}

/** A server that has been started may be a backup, or a replica that was behind. If Kafka is down, the next look tells. */
async function look(site: BrokeredSite): ReturnType<typeof recoveryState> {
  const state = await recoveryState(site.db);
  if (!state.needsComparing || state.isHalted) return state;
  await findLostFuture(site).then(
    (finding) => noteComparison(site.db, finding),
    (error: Error) => site.log.debug(`The database could not be compared with Kafka: ${error.message}`),
  );
  return recoveryState(site.db);
}
