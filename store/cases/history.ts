import type { CaseEventRecord } from '../../schemas/records.generated.js';
import type { Transaction } from '../database/database.js';
import { needsWork } from '../tasks/task-rows.js';
import type { CaseFile } from './case-file.js';

export type StepType =
  | 'CaseStarted'
  | 'CaseCompleted'
  | 'ElementEntered'
  | 'ElementCompleted'
  | 'TaskCreated'
  | 'TaskCompleted'
  | 'TaskFailed'
  | 'ResultRefused'
  | 'CommandRefused'
  | 'IncidentRaised'
  | 'IncidentResolved';

/** Steps are published to every reader of the case events, so they hold no dossier values and no error texts. */
export interface HistoryStep {
  type: StepType;
  actor: string;
  elementId?: string;
  elementType?: string;
  taskId?: string;
  incidentId?: string;
  code?: string;
}

export async function appendHistory(tx: Transaction, files: CaseFile[]): Promise<void> {
  if (files.length === 0) return;
  const rows = files.map(({ row, now, changes }) => ({
    id: row.id,
    sequence: row.sequence,
    at: now,
    steps: changes.steps,
  }));
  await tx.query(
    `insert into caseline.history (case_id, sequence, at, steps)
     select * from jsonb_to_recordset($1::jsonb) as added (id uuid, sequence int, at timestamptz, steps jsonb)`,
    [JSON.stringify(rows)],
  );
}

export function caseEventOf({ row, now, changes, tasks }: CaseFile): CaseEventRecord {
  return {
    caseId: row.id,
    sequence: row.sequence,
    at: now.getTime(),
    caseType: row.type,
    modelVersion: row.version,
    status: row.status,
    businessKey: row.businessKey,
    title: row.metadata.title ?? null,
    labels: row.metadata.labels ?? {},
    steps: changes.steps.map((step) => ({
      type: step.type,
      actor: step.actor,
      elementId: step.elementId ?? null,
      elementType: step.elementType ?? null,
      taskId: step.taskId ?? null,
      incidentId: step.incidentId ?? null,
      code: step.code ?? null,
    })),
    openTasks: [...tasks.values()].filter(needsWork).map(({ id, elementId, name, spec, createdAt }) => ({
      id,
      elementId,
      name,
      kind: spec.kind,
      createdAt: createdAt.getTime(),
    })),
  };
}
