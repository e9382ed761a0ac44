import type { Database } from '../database/database.js';
import { type Mark, markOutbox } from './marks.js';

/**
 * Has the poller send again, in order, every kept row with a number above `afterSeq`. It does so under Debezium too, up
 * to the last row of this moment: keep the connector stopped until `sendOwed` has returned, or newer rows overtake them.
 */
export async function resendOutbox(db: Database, afterSeq = '0'): Promise<Mark> {
  const mark = await markOutbox(db);
  await db.query(
    `update caseline.relay
     set owed = owed + int8multirange(int8range(least($1::bigint, $2::bigint), $2::bigint, '(]')),
         settled = greatest(settled, $2::bigint), generation = generation + 1, sent_at = now()
     where name <> 'embedded'`,
    [afterSeq, mark.seq],
  );
  return mark;
}
