import type { Store } from '../store.js';
import {
  type DeadLetter,
  letterIdOf,
  type RecordRow,
  recordColumns,
  recordOf,
  storableCause,
  type TopicRecord,
} from './letters.js';

const pageSize = 200;
const pageBytes = 8 * 1024 * 1024;

/**
 * The group's first letters that await their replay, unless another process is at work on some. If that one has died,
 * they are handed out again when its lease ends, and the consumer drops the repeats.
 */
export async function leaseReplays({ db, policy }: Store, group: string): Promise<TopicRecord[]> {
  const rows = await db.transaction(async (tx) => {
    // Without turns, two processes could each take a page, and the later letters could overtake.
    await tx.query('select pg_advisory_xact_lock(hashtextextended($1, 0))', [`replays of ${group}`]);
    return tx.query<RecordRow>(
      `with page as (
         select id, sum(bytes) over (order by position) - bytes as bytes_before from (
           select id, position,
                  coalesce(octet_length(key), 0) + octet_length(headers) + coalesce(octet_length(value), 0) as bytes
           from caseline.dead_letters where consumer_group = $1 and status = 'replaying'
           order by position limit ${pageSize}
         ) as first
         where not exists (select from caseline.dead_letters
                           where consumer_group = $1 and lease_ends_at > now())
       ), leased as (
         update caseline.dead_letters set lease_ends_at = now() + $2 * interval '1 millisecond'
         where id in (select id from page where bytes_before < ${pageBytes}) and status = 'replaying' returning *
       )
       select ${recordColumns} from leased order by position`,
      [group, policy.workerLeaseMs],
    );
  });
  return rows.map(recordOf);
}

/** Those of the records that have failed again are open, with their new cause. The others are replayed. */
export async function endReplays(
  { db }: Store,
  group: string,
  records: TopicRecord[],
  failed: DeadLetter[],
): Promise<void> {
  const faults = new Map(failed.map(({ record, code, cause }) => [record, { code, cause: storableCause(cause) }]));
  const endings = records.map((record) => ({ id: letterIdOf(group, record), ...faults.get(record) }));
  await db.query(
    `update caseline.dead_letters as letter
     set status = case when ending.code is null then 'replayed' else 'open' end,
         code = coalesce(ending.code, letter.code), cause = coalesce(ending.cause, letter.cause),
         replays = replays + 1, lease_ends_at = null
     from jsonb_to_recordset($1::jsonb) as ending (id uuid, code text, cause text)
     -- After a lease has ended the letter may have been discarded. If it was applied all the same, it says so.
     where letter.id = ending.id and (status = 'replaying' or ending.code is null and status <> 'replayed')`,
    [JSON.stringify(endings)],
  );
}
