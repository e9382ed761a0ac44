// Processes take turns to send, one batch a turn. A turn only saves repeats; order does not rest on it. Every batch
// begins with the oldest row that Kafka has not acknowledged, so even one that arrives late overtakes nothing.
import type { Database } from '../database/database.js';
import { newId } from '../ids.js';
import type { OutboxRow } from '../outbox.js';
import { markOutbox } from './marks.js';
import { oldestOwed } from './owed.js';
import type { Relay } from './state.js';

export interface Turn {
  id: string;
  generation: number;
  settled: string;
  rows: OutboxRow[];
  /** No newer row had committed. */
  isLast: boolean;
}

export interface Outlook {
  relay: Relay;
  /** Rows are owed. Without a turn, another process is sending them or holds the poller. */
  isOwing: boolean;
  turn?: Turn;
}

/** So long does a sender that has died or frozen hold the others up. */
const turnLasts = '5 seconds';
/** A whole batch may go to one partition, which takes 1 MiB at a time. */
const batchBytes = 900 * 1024;
const framingBytesPerRow = 160;

/** To lose the last of these writes in a crash costs only repeats, so they do not wait for the disk. */
const withoutFlush = `set_config('synchronous_commit', 'off', true) is not null`;

/** Each statement commits on its own, so no transaction is open while Kafka is waited for. */
export async function takeTurn(db: Database, maxRows: number): Promise<Outlook> {
  const id = newId();
  const [outlook] = await db.query<Omit<Outlook, 'turn'> & { taken: Pick<Turn, 'generation' | 'settled'> | null }>(
    `with seen as (
       select name, exists (${oldestOwed}) as is_owing from caseline.relay
     ), taken as (
       update caseline.relay set turn = $1, turn_ends_at = now() + $2::interval
       where (select is_owing from seen) and coalesce(greatest(turn_ends_at, held_until) <= now(), true) and ${withoutFlush}
       returning generation, settled::text
     )
     select name as relay, is_owing as "isOwing", (select to_jsonb(taken) from taken) as taken from seen`,
    [id, turnLasts],
  );
  if (!outlook) throw new Error(`Namespace "${db.namespace}" has no relay. Run "caseline setup".`);
  const { taken, ...seen } = outlook;
  if (!taken) return seen;
  // Not in the statement above: a process that froze while its rows arrived would keep the relay's row locked.
  const rows = await db.query<OutboxRow & { isLast: boolean }>(
    `select seq::text, id, topic, key, payload, traceparent, seq = (select max(seq) from caseline.outbox) as "isLast"
     from (
       select next.*, oldest.seq as first,
              sum(octet_length(key) + octet_length(payload) + $3) over (order by next.seq) as bytes
       from caseline.relay, lateral (${oldestOwed}) as oldest, lateral (
         select * from caseline.outbox where seq >= oldest.seq and seq < oldest.seq + $1 offset 0
       ) as next
       where next.seq <@ owed
     ) as batch
     where bytes <= $2 or seq = first
     order by batch.seq`,
    [maxRows, batchBytes, framingBytesPerRow],
  );
  return { ...seen, turn: { id, ...taken, rows, isLast: rows.at(-1)?.isLast ?? true } };
}

/** Call it only when Kafka has acknowledged every row of the turn. It holds good even if the turn has run out. */
export async function finishTurn(db: Database, { id, generation, settled, rows }: Turn): Promise<void> {
  // A settled number before the last row was either in the batch, or sent before, or has no row.
  await db.query(
    `update caseline.relay
     set owed = case when generation <> $2 then owed else owed - (
           select range_agg(int8range(seq, seq, '[]')) + int8multirange(int8range(null, least(max(seq), $3::bigint), '(]'))
           from unnest($4::bigint[] || 0::bigint) as seq) end,
         sent_at = now(), failure = null, ${giveUpTurn}
     where ${withoutFlush}`,
    [id, generation, settled, rows.map(({ seq }) => seq)],
  );
}

/** The rows stay owed, and a process with better luck may send them. */
export async function failTurn(db: Database, { id }: Turn, failure: string): Promise<void> {
  await db.query(`update caseline.relay set failure = $2, ${giveUpTurn}`, [id, failure]);
}

const giveUpTurn = 'turn = nullif(turn, $1), turn_ends_at = case when turn <> $1 then turn_ends_at end';

/** The numbers of rows that were rolled back stay owed, until it is certain that they will never appear. */
export async function settleGaps(db: Database, signal: AbortSignal): Promise<void> {
  const gaps = await db.query(
    'select from caseline.relay, unnest(owed) as range where upper(range) - 1 > settled limit 1',
  );
  if (gaps.length === 0) return;
  const { seq } = await markOutbox(db, signal);
  await db.query('update caseline.relay set settled = greatest(settled, $1::bigint)', [seq]);
}
