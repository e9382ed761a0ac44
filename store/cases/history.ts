import type { CaseEventRecord, OpenTaskRecord } from '../../schemas/records.generated.js';
import type { Transaction } from '../database/database.js';
import { needsWork, type TaskRow } from '../tasks/task-rows.js';
import type { CaseFile } from './case-file.js';

export type StepType =
  | `Case${'Started' | 'Completed' | 'Cancelled' | 'Paused' | 'Resumed' | 'Unlocked'}`
  | `Element${'Entered' | 'Completed' | 'Cancelled' | 'Deferred'}`
  | `Task${'Created' | 'Completed' | 'Errored' | 'Expired' | 'Cancelled' | 'Failed' | 'Reopened'}`
  | `Task${'Started' | 'Released' | 'Assigned' | 'Delegated' | 'Rescheduled' | 'Changed' | 'Escalated'}`
  | `Result${'Refused' | 'Supplied'}`
  | `Command${'Parked' | 'Refused' | 'Discarded'}`
  | `Incident${'Raised' | 'Resolved'}`
  | `Pause${'Applied' | 'Lifted'}`
  | 'TimerFired'
  | `${'Message' | 'Signal'}Received`
  | 'DossierEdited';

/** Steps are published to every reader of the case events, so they hold no dossier values and no error texts. */
export interface HistoryStep {
  type: StepType;
  actor: string;
  elementId?: string;
  elementType?: string;
  /** For an element of a called process. */
  processId?: string;
  taskId?: string;
  incidentId?: string;
  commandId?: string;
  assignee?: string;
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
      processId: step.processId ?? null,
      taskId: step.taskId ?? null,
      incidentId: step.incidentId ?? null,
      commandId: step.commandId ?? null,
      assignee: step.assignee ?? null,
      code: step.code ?? null,
    })),
    truncated: false,
    openTasks: [...tasks.values()].filter(needsWork).map(openTaskOf),
  };
}

function openTaskOf({ id, elementId, name, spec, createdAt, assignee, dueAt, followUpAt }: TaskRow): OpenTaskRecord {
  const offer = spec.kind === 'user' ? spec : undefined;
  return {
    id,
    elementId,
    name,
    kind: spec.kind,
    createdAt: createdAt.getTime(),
    assignee,
    candidateUsers: offer?.candidateUsers ?? [],
    candidateGroups: offer?.candidateGroups ?? [],
    priority: offer?.priority ?? null,
    dueAt: dueAt?.getTime() ?? null,
    followUpAt: followUpAt?.getTime() ?? null,
  };
}
