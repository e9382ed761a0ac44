import { BatchLimit } from '../../store/commits/batch-limit.js';
import { isolateFaults } from '../../store/commits/isolate-faults.js';
import { markExpired } from '../../store/messages/message-rows.js';
import { findDueCases, wakeCases } from '../../store/scheduler/due.js';
import { findDueStartTimers, fireStartTimer, noteStartFailure } from '../../store/scheduler/start-timers.js';
import type { Store } from '../../store/store.js';
import type { Agenda } from './agenda.js';
import { eachAlone } from './each-alone.js';

const expiryPage = 1000;
const shunForMs = 60_000;

/** Acts on every lease, delay, timer and pause that has run out. */
export function schedule(store: Store, agenda: Agenda): Promise<void> {
  const limit = new BatchLimit();
  /** A case that cannot be woken stays the longest overdue, and enough of them would shut out all the others. */
  const shunned = new Set<string>();
  function shun(caseId: string, err: Error): void {
    agenda.loop.log.error({ caseId, err }, 'A due case could not be woken, and will be tried again in a minute.');
    shunned.add(caseId);
    setTimeout(() => shunned.delete(caseId), shunForMs).unref();
  }

  return agenda.attend('dueCases', async () => {
    const { size } = limit;
    const caseIds = await findDueCases(store, size, [...shunned]);
    await isolateFaults(caseIds, (part) => limit.measure(part.length, () => wakeCases(store, part)), shun);
    return caseIds.length >= size ? 'more' : 'done';
  });
}

export function expireMessages({ db }: Store, agenda: Agenda): Promise<void> {
  return agenda.attend('expiredMessages', async () =>
    (await markExpired(db, expiryPage)) < expiryPage ? 'done' : 'more',
  );
}

/** Starts a case for each timer start event that is due. */
export function startOnTime(store: Store, agenda: Agenda): Promise<void> {
  return agenda.attend('startTimers', async () => {
    await eachAlone(
      await findDueStartTimers(store),
      (timer) => fireStartTimer(store, timer),
      async (timer, err) => {
        const about = { caseType: timer.type, elementId: timer.startId, err };
        agenda.loop.log.error(about, 'A timer start event failed, and stays due.');
        await noteStartFailure(store, timer, err);
      },
    );
    return 'done';
  });
}
