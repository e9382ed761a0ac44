import { compareLists, type Difference } from '../lists/compare.js';
import type { Store } from '../store.js';
import type { Tally } from './verdict.js';

const details: Record<Difference['kind'], string> = {
  missing: 'The lists do not have it.',
  behind: 'The lists have not heard of its latest event.',
  wrong: 'The lists say of it what its history does not.',
  stray: 'The lists have it, and it does not exist.',
};

export async function checkLists(store: Store, tally: Tally, atRest: boolean): Promise<void> {
  for await (const { checked, differences } of compareLists(store)) {
    tally.count('lists', checked);
    const faults = differences.filter(({ kind }) => atRest || kind === 'wrong' || kind === 'stray');
    const deleted = await beingDeleted(store, faults);
    for (const { caseId, kind } of faults) if (!deleted.has(caseId)) tally.report('lists', caseId, details[kind]);
  }
}

/**
 * Retention deletes a case and leaves a note, then takes the case out of the lists, then removes the note. Asked in this
 * order, such a case has either its note or no row anywhere.
 */
async function beingDeleted({ db, lists }: Store, faults: Difference[]): Promise<Set<string>> {
  if (faults.length === 0) return new Set();
  const ids = [faults.map(({ caseId }) => caseId)];
  const gone = await db.query<{ id: string; isNoted: boolean }>(
    `select id, exists (select from caseline.deleted_cases where case_id = asked.id) as "isNoted"
     from unnest($1::uuid[]) as asked (id) where not exists (select from caseline.cases where id = asked.id offset 0)`,
    ids,
  );
  const listed = await lists.query<{ id: string }>(
    `select id from caseline.listed_cases where id = any($1::uuid[])
     union select case_id from caseline.listed_tasks where case_id = any($1::uuid[])`,
    ids,
  );
  const stillListed = new Set(listed.map(({ id }) => id));
  return new Set(gone.flatMap(({ id, isNoted }) => (isNoted || !stillListed.has(id) ? id : [])));
}
