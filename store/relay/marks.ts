import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '../database/database.js';
import { DatabaseUnavailable } from '../database/errors.js';
import { owesUpTo } from './owed.js';

/** A point in the outbox. It stays good through a switch of relay. */
export interface Mark {
  /** Every row that had committed has a number up to this one, and no other such row will ever appear. */
  seq: string;
  /** The log's position when the last of those rows had committed. */
  lsn: string;
}

/** Longer than PostgreSQL lets a frozen process keep a transaction open. */
const patienceMs = 15_000;

/** Waits for the transactions that are writing to the outbox just now, so never call it inside one. */
export async function markOutbox(db: Database, signal?: AbortSignal): Promise<Mark> {
  const [last] = await db.query<{ seq: string }>('select coalesce(max(seq), 0)::text as seq from caseline.outbox');
  const deadline = Date.now() + patienceMs;
  let writers = await writersOf(db);
  for (let pauseMs = 5; writers.length > 0; pauseMs = Math.min(pauseMs * 2, 200)) {
    if (Date.now() > deadline) {
      throw new DatabaseUnavailable(new Error('a transaction that wrote to the outbox has been open for too long'));
    }
    await sleep(pauseMs, undefined, { signal });
    const current = await writersOf(db);
    writers = writers.filter((writer) => current.includes(writer));
  }
  const [log] = await db.query<{ lsn: string }>('select pg_current_wal_insert_lsn()::text as lsn');
  return { ...last, ...log } as Mark;
}

/** Whether Kafka has acknowledged every row up to the mark. In process: whether their consumers have finished them. */
export async function hasRelayed(db: Database, { seq, lsn }: Mark): Promise<boolean> {
  const [row] = await db.query<{ relayed: boolean }>(
    `select not ${owesUpTo('$1')} and case name
       when 'poller' then true
       when 'embedded' then not exists (select from caseline.outbox where seq <= $1::bigint)
       when 'debezium' then exists (
         select from pg_replication_slots
         where slot_name = $3 and database = current_database() and confirmed_flush_lsn >= $2::pg_lsn)
     end as relayed
     from caseline.relay`,
    [seq, lsn, db.namespace],
  );
  return row?.relayed ?? false;
}

/**
 * A transaction takes this lock before it draws a number, and keeps it until its end can be seen. Transaction ids would
 * not do: one may be assigned only after the draw, and any long transaction on the server would hold the mark up.
 */
async function writersOf(db: Database): Promise<string[]> {
  const rows = await db.query<{ writer: string }>(
    `select virtualtransaction as writer from pg_locks
     where relation = $1::regclass and mode = 'RowExclusiveLock' and granted
       and database = (select oid from pg_database where datname = current_database())`,
    [`"${db.namespace}".outbox`],
  );
  return rows.map(({ writer }) => writer);
}
