import type { Failure } from '../../engine/index.js';
import { storableText } from '../../engine/storable.js';
import type { Cause, Command } from '../commands.js';
import { arrayAt } from '../database/columns.js';
import { asJson, prepared, type Queries, type Statement, writing } from '../database/database.js';
import { newId } from '../ids.js';
import type { CaseFile } from './case-file.js';

export interface TracedFailure extends Failure {
  stack?: string;
}

/** A failure that waits for an operator. A retry runs its command again or, if it has none, its task. */
export interface IncidentRow {
  id: string;
  caseId: string;
  elementId: string | null;
  /** Only for an element of a called process. */
  modelKey: string | null;
  taskId: string | null;
  failure: TracedFailure;
  command: Command | null;
  createdAt: Date;
  resolvedAt: Date | null;
  resolvedBy: string | null;
}

type NewIncident = Pick<IncidentRow, 'failure'> &
  Partial<Pick<IncidentRow, 'elementId' | 'modelKey' | 'taskId' | 'command'>>;

export function raiseIncident(file: CaseFile, cause: Cause, details: NewIncident): void {
  const incident: IncidentRow = {
    id: newId(),
    caseId: file.id,
    elementId: details.elementId ?? null,
    modelKey: details.modelKey ?? null,
    taskId: details.taskId ?? null,
    failure: storableFailure(details.failure),
    command: details.command ?? null,
    createdAt: file.now,
    resolvedAt: null,
    resolvedBy: null,
  };
  file.putIncident(incident);
  file.record(cause, { type: 'IncidentRaised', ...about(incident) });
}

export function resolveIncidents(file: CaseFile, cause: Cause, isMeant: (incident: IncidentRow) => boolean): void {
  for (const incident of file.incidents.values()) {
    if (!isMeant(incident)) continue;
    file.putIncident(incident, { resolvedAt: file.now, resolvedBy: cause.actor });
    file.record(cause, { type: 'IncidentResolved', ...about(incident) });
  }
}

const about = ({ id, elementId, modelKey, taskId, failure }: IncidentRow) => ({
  incidentId: id,
  elementId: elementId ?? undefined,
  modelKey: modelKey ?? undefined,
  taskId: taskId ?? undefined,
  code: failure.code,
});

/** Reporting a failure must not fail, whatever an error's text holds. */
export function storableFailure({ code, message, fix, stack }: TracedFailure): TracedFailure {
  return {
    code: storableText(code, 200),
    message: storableText(message, 2000),
    fix: storableText(fix, 2000),
    stack: stack && storableText(stack, 8000),
  };
}

export const incidentColumns = `
  id, case_id as "caseId", element_id as "elementId", model_key as "modelKey", task_id as "taskId", failure, command,
  created_at as "createdAt", resolved_at as "resolvedAt", resolved_by as "resolvedBy"`;

export function openIncidentsOf(db: Queries, caseIds: string[]): Promise<IncidentRow[]> {
  return db.query<IncidentRow>(
    prepared(`select ${incidentColumns} from caseline.incidents
     where case_id = any(${arrayAt(1, 'uuid')}) and resolved_at is null order by id`),
    [caseIds],
  );
}

export function saveIncidents(files: CaseFile[]): Statement[] {
  const incidents = files.flatMap((file) => [...file.changes.incidents]);
  return writing(
    `insert into caseline.incidents
       (id, case_id, element_id, model_key, task_id, failure, command, created_at, resolved_at, resolved_by)
     select * from jsonb_to_recordset($1::jsonb) as changed (
       id uuid, "caseId" uuid, "elementId" text, "modelKey" text, "taskId" uuid, failure jsonb, command jsonb,
       "createdAt" timestamptz, "resolvedAt" timestamptz, "resolvedBy" text)
     on conflict (id) do update set element_id = excluded.element_id, model_key = excluded.model_key,
                                    resolved_at = excluded.resolved_at, resolved_by = excluded.resolved_by`,
    incidents,
    asJson,
  );
}
