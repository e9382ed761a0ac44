import { changeCases } from '../cases/change-cases.js';
import type { Queries } from '../database/database.js';
import type { Store } from '../store.js';
import { hookNotLoaded, reportOnce } from './incidents.js';

// The database remembers that the project has a hook, for the processes that were started without the project.

/** Only an explicit null takes the mark away. A config that says nothing may simply be the wrong one. */
export async function markHook(db: Queries, hook: object | null | undefined): Promise<void> {
  if (hook) await db.query('insert into caseline.archive_hook (busy_until) values (now()) on conflict do nothing');
  else if (hook === null) await db.query('delete from caseline.archive_hook');
}

export async function lacksHook({ policy }: Store, db: Queries): Promise<boolean> {
  return !policy.archiving.hook && (await db.query('select from caseline.archive_hook')).length > 0;
}

/** If no process with the hook comes for them, the case that has waited longest gets an incident for all. */
export async function reportNeglect(store: Store): Promise<void> {
  const neglected = await store.db.query<{ caseId: string }>(
    `select case_id as "caseId"
     from (select case_id, try_at from caseline.archivals where try_at is not null order by try_at, case_id limit 1) as oldest
     where greatest(try_at, (select busy_until from caseline.archive_hook)) < now() - interval '1 minute'
       and not exists (select from caseline.incidents
                       where case_id = oldest.case_id and resolved_at is null and failure ->> 'code' = $1)`,
    [hookNotLoaded.code],
  );
  for (const { caseId } of neglected) {
    await changeCases(store, [caseId], ({ files }) => {
      for (const file of files.values()) if (!file.row.archivedAt) reportOnce(file, hookNotLoaded);
    });
  }
}
