import type { CaseFile } from '../cases/case-file.js';
import type { Command } from '../commands.js';
import { arrayAt } from '../database/columns.js';
import { prepared, type Queries, type Statement } from '../database/database.js';

export const parkingReasons = [
  'CASE_LOCKED',
  /** An earlier command failed, and is kept in an incident. */
  'BEHIND_INCIDENT',
  /** A compensation handler, behind that of an activity which completed later. */
  'BEHIND_COMPENSATION',
  /** A message that was parked before it is about to be taken. */
  'BEHIND_MESSAGE',
  'CASE_PAUSED',
  'CASE_TYPE_PAUSED',
  'TASK_TYPE_PAUSED',
  /** A message or a signal that the case does not wait for yet. */
  'NOT_AWAITED',
] as const;

export interface ParkedRow {
  command: Command;
  position: number;
  reason: (typeof parkingReasons)[number];
  pauseId: string | null;
  /** Who has ended that pause, if anyone has. */
  resumedBy?: string | null;
  wakeAt: Date | null;
  parkedAt: Date;
}

export function parkedOf(db: Queries, caseIds: string[]): Promise<ParkedRow[]> {
  return db.query<ParkedRow>(
    prepared(`select command, position, reason, pause_id as "pauseId", wake_at as "wakeAt", parked_at as "parkedAt",
            (select resumed_by from caseline.pauses where pauses.id = pause_id) as "resumedBy"
     from caseline.parked_commands where case_id = any(${arrayAt(1, 'uuid')}) order by position`),
    [caseIds],
  );
}

export function saveParked(files: CaseFile[]): Statement[] {
  const kept: ParkedRow[] = [];
  const gone: string[] = [];
  for (const { changes, parked } of files) {
    for (const entry of changes.parked) {
      if (parked.has(entry)) kept.push(entry);
      else gone.push(entry.command.id);
    }
  }
  if (kept.length + gone.length === 0) return [];
  const sql = `with gone as (delete from caseline.parked_commands where id = any($2::uuid[]))
     insert into caseline.parked_commands (id, case_id, command, position, reason, pause_id, wake_at, parked_at)
     select (command ->> 'id')::uuid, (command ->> 'caseId')::uuid, * from jsonb_to_recordset($1::jsonb) as kept (
       command jsonb, position int, reason text, "pauseId" uuid, "wakeAt" timestamptz, "parkedAt" timestamptz)
     on conflict (id) do update set reason = excluded.reason, pause_id = excluded.pause_id, wake_at = excluded.wake_at`;
  return [[sql, [JSON.stringify(kept), gone]]];
}
