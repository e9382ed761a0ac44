import type { Queries } from '../database/database.js';
import { beforeAllIds } from '../ids.js';
import type { Pass } from './pruners.js';

const rowsAtOnce = 5000;

/** Deletes the records older than `keptMs`, but none that names a case on hold. Those are read once in a pass. */
export async function* pruneAudit(db: Queries, keptMs: number): Pass {
  let after = ['-infinity', beforeAllIds];
  for (;;) {
    const [last] = await db.query<{ id: string; at: string }>(
      `with page as materialized (
         select id, at, case_ids from caseline.audit_log
         where at < now() - $1 * interval '1 ms' and (at, id) > ($2::text::timestamptz, $3::uuid)
         order by at, id limit ${rowsAtOnce}
       ), deleted as (
         delete from caseline.audit_log where id = any(array(
           select id from page
           where not exists (select from caseline.holds where case_id = any(case_ids) and lifted_at is null)))
       )
       select id, at::text from page order by page.at desc, id desc limit 1`,
      [keptMs, ...after],
    );
    if (!last) return;
    after = [last.at, last.id];
    yield;
  }
}
