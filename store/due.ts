import type { CaseFile } from './cases/case-file.js';
import { changeCases } from './cases/change-cases.js';
import type { Store } from './store.js';
import { offerTask } from './tasks/lifecycle.js';
import { lapseLease } from './tasks/retries.js';
import { isAutomatic } from './tasks/task-rows.js';

/** The cases in which a lease or a delay has run out, longest overdue first. */
export async function findDueCases({ db }: Store, limit: number): Promise<string[]> {
  const rows = await db.query<{ caseId: string }>(
    'select case_id as "caseId" from caseline.tasks where wake_at <= now() order by wake_at limit $1',
    [limit],
  );
  return rows.map((row) => row.caseId);
}

/** Safe to run from many schedulers at once: whoever gets a case's lock second finds nothing due. */
export function wakeCases(store: Store, caseIds: string[]): Promise<void> {
  return changeCases(store, caseIds, ({ files }) => files.forEach(wake));
}

function wake(file: CaseFile): void {
  for (const task of [...file.tasks.values()]) {
    if (!task.wakeAt || task.wakeAt > file.now || !isAutomatic(task)) continue;
    if (task.status === 'started') lapseLease(file, task);
    else offerTask(file, task);
  }
}
