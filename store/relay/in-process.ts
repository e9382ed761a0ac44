import type { Queries } from '../database/database.js';
import type { OutboxRow } from '../outbox.js';

// The in-process relay deletes what it has delivered: a cursor would skip a row that commits late.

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
