import type { Queries } from '../database/database.js';

/** The id of a schema, as some rows of one topic have it. */
export interface SchemaUse {
  topic: string;
  id: number;
}

/** In the wire format, the four bytes after the first. */
const idBytes = 'substring(payload from 2 for 4)';

/** Reads the whole outbox, or only so many of its newest rows. */
export function schemasInOutbox(db: Queries, newest?: number): Promise<SchemaUse[]> {
  const rows = newest
    ? `(select * from caseline.outbox order by seq desc limit ${newest}) as newest`
    : 'caseline.outbox';
  return db.query(
    `select topic, ('x' || encode(bytes, 'hex'))::bit(32)::int as id
     from (select distinct topic, ${idBytes} as bytes from ${rows}) as used order by topic, id`,
  );
}

/** No relay hears of an update, so the rows must be sent again. */
export async function replaceSchemaId(db: Queries, { topic, id }: SchemaUse, newId: number): Promise<void> {
  await db.query(
    `update caseline.outbox set payload = overlay(payload placing int4send($3) from 2)
     where topic = $1 and ${idBytes} = int4send($2)`,
    [topic, id, newId],
  );
}
