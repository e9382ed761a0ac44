import type { Entry } from '../cases/history.js';
import type { Database } from '../database/database.js';
import { standingOf } from '../events/case-events.js';
import { currentEpoch } from '../events/epoch.js';
import { entryRowColumns } from '../events/history-pages.js';
import { liveTasksOf, needsWork, type TaskRow } from '../tasks/task-rows.js';
import { type Listing, listingOf } from './listing.js';

export interface Truth {
  listings: Listing[];
  /** Tasks that are on their way to being completed. The lists hear of that only with their cases' next events. */
  handedIn: string[];
}

/** What the lists should hold of these cases, from one snapshot. It takes no lock. */
export async function readTruth(db: Database, ids: string[]): Promise<Truth> {
  const [rows, tasks, epoch] = await db.snapshot((snapshot) => [
    snapshot.query<Entry['row'] & Pick<Entry, 'sequence' | 'at' | 'status'>>(
      `select ${entryRowColumns}, sequence, updated_at as at, status from caseline.cases where id = any($1::uuid[])`,
      [ids],
    ),
    liveTasksOf(snapshot, ids),
    currentEpoch(snapshot),
  ]);
  const tasksOf = new Map<string, TaskRow[]>(rows.map(({ id }) => [id, []]));
  for (const task of tasks) tasksOf.get(task.caseId)?.push(task);
  return {
    listings: rows.map((row) => listingOf(standingOf({ ...row, row, tasks: tasksOf.get(row.id) }, epoch))),
    handedIn: tasks.filter((task) => !needsWork(task)).map(({ id }) => id),
  };
}
