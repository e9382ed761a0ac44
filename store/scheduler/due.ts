import type { CaseFile } from '../cases/case-file.js';
import { changeCases } from '../cases/change-cases.js';
import { subscriptionsFor } from '../cases/triggers.js';
import { bySystem } from '../commands.js';
import { submit } from '../lock/parking.js';
import { fetchMail } from '../messages/correlate.js';
import type { Store } from '../store.js';
import { offerTask } from '../tasks/lifecycle.js';
import { missReply } from '../tasks/replies.js';
import { lapseLease } from '../tasks/retries.js';
import { isAutomatic, type TaskRow, waitOf } from '../tasks/task-rows.js';
import { lapseUserLease } from '../tasks/user-tasks.js';
import { takeDueTimers } from './timers.js';

/** The cases in which a lease, a delay, a timer or a pause has run out. Each kind gets up to `limit` of them. */
export async function findDueCases({ db }: Store, limit: number, except: string[] = []): Promise<string[]> {
  const rows = await db.query<{ caseId: string }>(
    `(select case_id as "caseId" from caseline.tasks where wake_at <= now() and case_id <> all($2::uuid[]) order by wake_at limit $1)
     union all
     (select case_id from caseline.timers where due_at <= now() and case_id <> all($2::uuid[]) order by due_at limit $1)
     union all
     (select case_id from caseline.parked_commands where wake_at <= now() and case_id <> all($2::uuid[]) order by wake_at limit $1)
     union all
     (select held.case_id from caseline.pauses,
             lateral (select case_id from caseline.parked_commands
                      where pause_id = pauses.id and case_id <> all($2::uuid[]) limit $1) as held
      where resumed_at is not null limit $1)`,
    [limit, except],
  );
  return rows.map((row) => row.caseId);
}

/** Safe to run from many schedulers at once: whoever gets a case's lock second finds nothing due. */
export function wakeCases(store: Store, caseIds: string[]): Promise<void> {
  return changeCases(store, caseIds, async (transaction) => {
    const { tx, files } = transaction;
    for (const file of files.values()) {
      for (const task of file.tasks.values()) {
        if (task.wakeAt && task.wakeAt <= file.now) file.resume('wake task', waitOf(task), () => wake(file, task));
      }
    }
    // A reply that came in time must not lose against its time-out because the commands lag behind.
    const [due] = await Promise.all([takeDueTimers(tx, caseIds), fetchMail(transaction)]);
    for (const { caseId, tokenId } of due) {
      const file = files.get(caseId) as CaseFile;
      const action = { type: 'FireTimer', tokenId } as const;
      if (!subscriptionsFor(file, action)[0]) continue;
      file.resume('fire timer', {}, () => submit(file, file.command(bySystem(file.row.lane), action)));
    }
  });
}

function wake(file: CaseFile, task: TaskRow): void {
  if (!isAutomatic(task)) lapseUserLease(file, task);
  else if (task.status === 'started') lapseLease(file, task);
  else if (task.status === 'awaiting') missReply(file, task);
  else if (task.status === 'retrying') offerTask(file, task);
  // No worker came for it while it was its turn.
  else file.putTask(task, { lockedAt: null, wakeAt: null });
}
