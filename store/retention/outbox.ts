import type { Database } from '../database/database.js';
import type { Pass } from './pruners.js';

const rowsAtOnce = 2000;

/** It is asked again for each batch, since a loss or a recovery may come in between. */
const isStillPassed = `exists (select from caseline.checkpoints
                               where checkpoints.topic = due.topic and checkpoints.seq >= due.through and passed_at is not null)
  and not exists (select from caseline.topic_watches where topic_watches.topic = due.topic and loss is not null)`;

/**
 * Deletes each topic's rows up to its last checkpoint that was passed at least `keptMs` ago. It begins where the last
 * pass ended, so the rows that a stalled topic holds are not read again and again.
 */
export async function* pruneOutbox(db: Database, keptMs: number): Pass {
  const due = await db.query<{ topic: string; after: string; through: string; markedAt: string }>(
    `select topic, max(seq)::text as through, max(marked_at)::text as "markedAt",
            (select coalesce(max(seq), 0) from caseline.checkpoints where topic = ripe.topic and is_pruned)::text as after
     from caseline.checkpoints as ripe
     where not is_pruned and passed_at <= now() - $1 * interval '1 ms'
     group by topic`,
    [keptMs],
  );
  if (due.length === 0) return;
  const topics = `jsonb_to_recordset($1::jsonb) as due (topic text, through bigint, "markedAt" timestamptz)`;
  const end = Math.max(...due.map(({ through }) => Number(through)));
  let after: number | null = Math.min(...due.map(({ after }) => Number(after)));

  while (after !== null) {
    const [page]: { last: number | null }[] = await db.query(
      `with page as materialized (
         select seq, topic from caseline.outbox where seq > $2::bigint and seq <= $3::bigint order by seq limit ${rowsAtOnce}
       ), allowed as materialized (
         select topic, through from ${topics} where ${isStillPassed}
       ), deleted as (
         delete from caseline.outbox
         where seq = any(array(select seq from page join allowed using (topic) where seq <= through))
       )
       select case when count(*) = ${rowsAtOnce} then max(seq)::float8 end as last from page`,
      [JSON.stringify(due), after, end],
    );
    after = page?.last ?? null;
    if (after !== null) yield;
  }
  await db.query(
    `update caseline.checkpoints as done set is_pruned = true from ${topics}
     where done.topic = due.topic and marked_at <= "markedAt" and not is_pruned and ${isStillPassed}`,
    [JSON.stringify(due)],
  );
}
