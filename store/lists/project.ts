import type { CaseEventRecord } from '../../schemas/records.generated.js';
import { deletedAmong } from '../retention/cases.js';
import type { Store } from '../store.js';
import { isLater, listingOf } from './listing.js';
import { writeListings } from './rows.js';
import { readTruth } from './truth.js';

const freshMs = 1000;

/** Brings the lists up to the latest of these events of each case, in one transaction. Their order does not matter. */
export async function projectEvents(
  { db, lists }: Pick<Store, 'db' | 'lists'>,
  events: CaseEventRecord[],
): Promise<void> {
  const latest = new Map<string, CaseEventRecord>();
  for (const event of events) {
    // It is from the middle of a transaction or of a republished history. The case is no longer as it says.
    if (event.openTasks === null) continue;
    const known = latest.get(event.caseId);
    if (!known || isLater(event, known)) latest.set(event.caseId, event);
  }
  // A rewind brings the events of cases that have been deleted since. A fresh event cannot be of one, and costs no query.
  const stale = [...latest.values()].filter(({ at }) => at < Date.now() - freshMs);
  for (const caseId of await deletedAmong(db, stale)) latest.delete(caseId);
  if (latest.size === 0) return;
  const whole = [...latest.values()].filter(({ openTasksLeftOut }) => openTasksLeftOut === 0);
  const cutShort = [...latest.values()].flatMap(({ caseId, openTasksLeftOut }) => (openTasksLeftOut > 0 ? caseId : []));
  const lookedUp = cutShort.length > 0 ? (await readTruth(db, cutShort)).listings : [];
  await writeListings(lists, [...whole.map(listingOf), ...lookedUp]);
}
