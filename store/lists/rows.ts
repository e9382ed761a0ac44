import { arrayAt } from '../database/columns.js';
import { type Database, prepared, type Transaction } from '../database/database.js';
import type { Listing, Stamp } from './listing.js';

// The rows that listings make, as SQL that writing and comparing share.

export const caseColumns = ['document', 'type', 'people', 'terms', 'sort_keys', 'created_at', 'updated_at'];
export const taskColumns = [
  ...['document', 'type', 'people', 'labels', 'terms', 'sort_keys'],
  ...['created_at', 'due_at', 'follow_up_at', 'rank'],
];

export const rowOf = (table: string, columns: string[]): string =>
  `(${columns.map((column) => `${table}.${column}`).join(', ')})`;

export const casesJsonOf = (listings: Listing[]): string =>
  JSON.stringify(listings.map(({ tasks: _, ...listing }) => listing));

export const caseRowsFrom = (json: string): string => `
  select id, epoch, sequence, document, document ->> 'type' as type, document #> '{metadata,people}' as people,
         array_to_tsvector(terms) as terms, "sortKeys" as sort_keys,
         (document ->> 'createdAt')::timestamptz as created_at, (document ->> 'updatedAt')::timestamptz as updated_at
  from jsonb_to_recordset(${json}::jsonb) as given (
    id uuid, epoch bigint, sequence int, document jsonb, terms text[], "sortKeys" jsonb)`;

export const tasksJsonOf = (listings: Listing[]): string => JSON.stringify(listings.flatMap(({ tasks }) => tasks));

/** A task's share of its case is taken from the case's row, so that it travels once however many tasks there are. */
export const taskRowsFrom = (json: string): string => `
  select parent.id as case_id, (task.document ->> 'id')::uuid as id, task.document, parent.type, parent.people,
         parent.document #> '{metadata,labels}' as labels, parent.terms || array_to_tsvector(task.terms) as terms,
         parent.sort_keys || task."sortKeys" as sort_keys, (task.document ->> 'createdAt')::timestamptz as created_at,
         (task.document ->> 'dueAt')::timestamptz as due_at, (task.document ->> 'followUpAt')::timestamptz as follow_up_at,
         -(task.document ->> 'priority')::bigint as rank
  from jsonb_to_recordset(${json}::jsonb) as task (document jsonb, terms text[], "sortKeys" jsonb), lateral (
    select * from caseline.listed_cases where id = (task.document ->> 'caseId')::uuid and document is not null
    offset 0 -- Case by case through the index, whatever the statistics say.
  ) as parent`;

/**
 * Writes those that are later than what the lists have, at most one for each case. So repeats and late events change
 * nothing. `wrong` names stored stamps that are not to be believed: their rows go, unless they have moved on since.
 */
export function writeListings(lists: Database, listings: Listing[], wrong: Stamp[] = []): Promise<void> {
  return lists.transaction(async (tx) => {
    await removeCases(tx, wrong);
    const taken = await upsertCases(tx, listings);
    const written = listings.filter(({ id }) => taken.has(id));
    await Promise.all([removeTasks(tx, written), upsertTasks(tx, written)]);
  });
}

async function removeCases(tx: Transaction, stamps: Stamp[]): Promise<void> {
  if (stamps.length === 0) return;
  await Promise.all([
    tx.query(
      `delete from caseline.listed_cases as listed
       using jsonb_to_recordset($1::jsonb) as wrong (id uuid, epoch bigint, sequence int)
       where (listed.id, listed.epoch, listed.sequence) = (wrong.id, wrong.epoch, wrong.sequence)`,
      [JSON.stringify(stamps)],
    ),
    tx.query(
      `delete from caseline.listed_tasks
       where case_id = any($1::uuid[]) and not exists (select from caseline.listed_cases where id = case_id)`,
      [stamps.map(({ id }) => id)],
    ),
  ]);
}

async function upsertCases(tx: Transaction, listings: Listing[]): Promise<Set<string>> {
  const columns = ['epoch', 'sequence', ...caseColumns];
  const rows = await tx.query<{ id: string }>(
    prepared(`insert into caseline.listed_cases as listed (id, ${columns})
     ${caseRowsFrom('$1')}
     -- A rebuild has all that is left of the epochs before its own. Their events may be of cases that a restore has undone.
     where epoch >= coalesce((select epoch from caseline.rebuilds where epoch is not null order by position desc limit 1), 0)
     order by id -- One lock order, so overlapping batches wait here instead of deadlocking.
     on conflict (id) do update set (${columns}) = ${rowOf('excluded', columns)}
     where (listed.epoch, listed.sequence) < (excluded.epoch, excluded.sequence)
     returning id`),
    [casesJsonOf(listings)],
  );
  return new Set(rows.map(({ id }) => id));
}

async function removeTasks(tx: Transaction, listings: Listing[]): Promise<void> {
  if (listings.length === 0) return;
  const ended = `case_id = any(${arrayAt(1, 'uuid')}) and id not in (select unnest(${arrayAt(2, 'uuid')}))`;
  await tx.query(prepared(`delete from caseline.listed_tasks where ${ended}`), [
    listings.map(({ id }) => id),
    listings.flatMap(({ tasks }) => tasks.map(({ document }) => document.id)),
  ]);
}

async function upsertTasks(tx: Transaction, listings: Listing[]): Promise<void> {
  if (listings.every(({ tasks }) => tasks.length === 0)) return;
  await tx.query(
    `insert into caseline.listed_tasks (case_id, id, ${taskColumns})
     select * from (${taskRowsFrom('$1')}) as wanted
     -- Not as a condition of the update, which would lock the row and so write it after all.
     where not exists (
       select from caseline.listed_tasks as listed
       where (listed.case_id, listed.id) = (wanted.case_id, wanted.id)
         and ${rowOf('listed', taskColumns)} is not distinct from ${rowOf('wanted', taskColumns)} offset 0)
     on conflict (case_id, id) do update set (${taskColumns}) = ${rowOf('excluded', taskColumns)}`,
    [tasksJsonOf(listings)],
  );
}
