import type { Queries } from './database/database.js';
import { newId } from './ids.js';
import type { Spanned } from './telemetry/traceparent.js';

export interface Outgoing {
  topic: string;
  key: string;
  payload: Buffer;
  traceparent?: Spanned['traceparent'];
}

export interface OutboxRow extends Outgoing {
  seq: string;
  /** Every relay delivers these two as headers. Without a trace, the second is empty. */
  id: string;
  traceparent: string;
}

/** The relay sends rows in the order in which they were inserted and committed. */
export async function addToOutbox(tx: Queries, records: Outgoing[]): Promise<void> {
  if (records.length === 0) return;
  // The payloads travel as one binary parameter. In an array each would be spelt out in hex and parsed again.
  let end = 1;
  const rows = records.map(({ topic, key, payload, traceparent }) => {
    const start = end;
    end += payload.length;
    return { id: newId(), topic, key, traceparent, start, length: payload.length };
  });
  await tx.query(
    `insert into caseline.outbox (id, topic, key, traceparent, payload)
     select id, topic, key, coalesce(traceparent, ''), substring($2::bytea from start for length)
     from jsonb_to_recordset($1::jsonb)
       as record (id uuid, topic text, key text, traceparent text, start int, length int)`,
    [JSON.stringify(rows), Buffer.concat(records.map((record) => record.payload))],
  );
}

/** For the in-process relay. It deletes what it has delivered: a cursor would skip a row that commits late. */
export async function readOutbox(db: Queries, topic: string, limit: number): Promise<OutboxRow[]> {
  const rows = await db.query<OutboxRow>(
    'select seq::text, id, topic, key, payload, traceparent from caseline.outbox where topic = $1 order by outbox.seq limit $2',
    [topic, limit],
  );
  return rows.map((row) => ({ ...row, payload: Buffer.from(row.payload) }));
}

export async function deleteFromOutbox(db: Queries, seqs: string[]): Promise<void> {
  await db.query('delete from caseline.outbox where seq = any($1::bigint[])', [seqs]);
}

export async function deleteTopicsFromOutbox(db: Queries, topics: string[]): Promise<void> {
  await db.query('delete from caseline.outbox where topic = any($1::text[])', [topics]);
}
