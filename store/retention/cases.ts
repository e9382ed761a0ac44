import { commandTopicsOf } from '../../schemas/topics.js';
import type { Queries, Transaction } from '../database/database.js';
import { beforeAllIds } from '../ids.js';
import { relayInForce } from '../relay/state.js';
import type { Store } from '../store.js';
import type { Pass } from './pruners.js';

const casesAtOnce = 200;
const tablesOfCase = [
  ...['history', 'tasks', 'timers', 'parked_commands', 'incidents', 'subscriptions', 'comments', 'holds'],
  'archivals',
];

/** Deletes all that archiving or erasure has left of the cases that have not changed for `keptMs`. */
export async function* deleteCases(store: Store, keptMs: number): Pass {
  const before = await settledBefore(store, keptMs);
  let after = ['-infinity', beforeAllIds];
  for (;;) {
    const page = await store.db.query<{ id: string; archivedAt: string }>(
      `select id, archived_at::text as "archivedAt" from caseline.cases
       where archived_at < $1 and (archived_at, id) > ($2::text::timestamptz, $3::uuid)
       order by archived_at, id limit ${casesAtOnce}`,
      [before, ...after],
    );
    const last = page.at(-1);
    if (!last) return;
    const ids = page.map(({ id }) => id);
    await store.db.transaction((tx) => deleteAmong(tx, ids, before));
    after = [last.archivedAt, last.id];
    yield;
  }
}

/** A case stays until its commands and events have been read and have left the outbox, so nothing can come for it. */
async function settledBefore({ db, topology }: Store, keptMs: number): Promise<Date> {
  const topics = [topology.caseEvents.name, ...commandTopicsOf(topology)];
  const underWay =
    (await relayInForce(db)) === 'embedded'
      ? `select caseline.time_of_id(id) from caseline.outbox where topic = any($1::text[])`
      : `select coalesce((select max(marked_at) from caseline.checkpoints where topic = name and is_pruned), 'epoch')
         from unnest($1::text[]) as name`;
  const [row] = await db.query<{ before: Date }>(
    `select least(now() - $2 * interval '1 ms', min(at)) as before from (${underWay}) as oldest (at)`,
    [topics, keptMs],
  );
  return (row as { before: Date }).before;
}

async function deleteAmong(tx: Transaction, ids: string[], before: Date): Promise<void> {
  const locked = await tx.query<{ id: string }>(
    'select id from caseline.cases where id = any($1::uuid[]) and updated_at < $2 order by id for update skip locked',
    [ids, before],
  );
  // After the lock, which a hold takes too.
  const free = await tx.query<{ id: string }>(
    `select id from unnest($1::uuid[]) as candidate (id)
     where not exists (select from caseline.holds where case_id = candidate.id and lifted_at is null)
       and not exists (select from caseline.incidents where case_id = candidate.id and resolved_at is null)
       and not exists (select from caseline.sweeps where case_id = candidate.id)`,
    [locked.map(({ id }) => id)],
  );
  if (free.length === 0) return;
  const going = [free.map(({ id }) => id)];
  await Promise.all([
    ...tablesOfCase.map((table) => tx.query(`delete from caseline.${table} where case_id = any($1::uuid[])`, going)),
    tx.query(
      `with deleted as (delete from caseline.cases where id = any($1::uuid[]) returning id, updated_at),
            noted as (insert into caseline.deleted_cases select id from deleted)
       update caseline.retention set deleted_through = greatest(deleted_through, (select max(updated_at) from deleted))`,
      going,
    ),
  ]);
}

/** Which of the cases that once had these events are gone. */
export async function deletedAmong(db: Queries, events: { caseId: string; at: number }[]): Promise<Set<string>> {
  if (events.length === 0) return new Set();
  const rows = await db.query<{ id: string }>(
    `select id from unnest($1::uuid[], $2::bigint[]) as event (id, ms)
     where ms <= (select ceil(extract(epoch from deleted_through) * 1000) from caseline.retention)
       and not exists (select from caseline.cases where cases.id = event.id)`,
    [events.map(({ caseId }) => caseId), events.map(({ at }) => at)],
  );
  return new Set(rows.map(({ id }) => id));
}
