import { Columns } from './database/columns.js';
import { prepared, type Queries, runAll, type Statement, writing } from './database/database.js';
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

const columns = new Columns({ id: 'uuid', topic: 'text', key: 'text', payload: 'bytea', traceparent: 'text' });
const insert = prepared(`insert into caseline.outbox (${columns.names}) select * from ${columns.given}`);

/** The relay sends rows in the order in which they were inserted and committed. */
export function saveOutgoing(records: Outgoing[]): Statement[] {
  const rows = records.map(({ topic, key, payload, traceparent }) => ({
    id: newId(),
    topic,
    key,
    payload,
    traceparent: traceparent ?? '',
  }));
  return writing(insert, rows, columns.of);
}

export const addToOutbox = (db: Queries, records: Outgoing[]): Promise<void> => runAll(db, saveOutgoing(records));
