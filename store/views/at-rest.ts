import type { CaseFile } from '../cases/case-file.js';
import { arrayAt } from '../database/columns.js';
import { prepared, type Queries } from '../database/database.js';
import { hasArrived } from '../inbox.js';
import { isAutomatic } from '../tasks/task-rows.js';

export interface Expectation {
  caseId: string;
  /** A queued command that must have reached the case first. */
  commandId?: string;
}

/** Tells for each whether its case has come to rest: it has ended, has an incident, or waits only for the outside. */
export async function areAtRest(db: Queries, awaited: Expectation[]): Promise<boolean[]> {
  const rows = await db.query<{ atRest: boolean }>(
    prepared(`select (command_id is null or ${hasArrived('command_id')})
        and not exists (select from caseline.messages where case_id = awaited.id and status = 'routed' and reason is null)
        and (exists (select from caseline.incidents where case_id = awaited.id and resolved_at is null)
             or not exists (select from caseline.cases where id = awaited.id and status = 'active' and continuations > 0)
            and not exists (
              select from caseline.tasks where case_id = awaited.id and ended_at is null and case status
                when 'completing' then not exists (select from caseline.parked_commands
                                                   where case_id = awaited.id and command #>> '{action,taskId}' = tasks.id::text)
                else spec ->> 'kind' = 'automatic' and status in ('open', 'started', 'awaiting', 'retrying', 'throttled') end)) as "atRest"
     from unnest(${arrayAt(1, 'uuid')}, ${arrayAt(2, 'uuid')}) with ordinality as awaited (id, command_id, position) order by position`),
    [awaited.map(({ caseId }) => caseId), awaited.map(({ commandId }) => commandId ?? null)],
  );
  return rows.map((row) => row.atRest);
}

/** A guess from what a transaction has left, for choosing when to ask. */
export const seemsAtRest = (file: CaseFile | undefined): boolean =>
  file !== undefined && !file.awaitsDelivery && ![...file.tasks.values()].some(isAutomatic);
