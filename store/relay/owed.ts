import type { Queries } from '../database/database.js';

// The SQL here is for a query that has `caseline.relay` in scope.

/** The first row that the poller owes. Each owed range is one probe of the primary key, however many rows are kept. */
export const oldestOwed = `
  select found.* from unnest(relay.owed) as range, lateral (
    select seq, id from caseline.outbox
    where seq >= lower(range) and seq < coalesce(upper(range), 9223372036854775807)
    order by seq limit 1
  ) as found
  order by found.seq limit 1`;

export const owesUpTo = (seq: string): string =>
  `exists (select from (${oldestOwed}) as oldest where seq <= ${seq}::bigint)`;

export async function pollerOwes(db: Queries, upToSeq: string): Promise<boolean> {
  return (await db.query(`select from caseline.relay where ${owesUpTo('$1')}`, [upToSeq])).length > 0;
}
