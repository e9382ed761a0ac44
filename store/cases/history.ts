import type { Instant, Place } from '../../engine/index.js';
import { Columns } from '../database/columns.js';
import { prepared, type Statement, writing } from '../database/database.js';
import { type ModelVersion, versionOf } from '../models/keys.js';
import type { Tracing } from '../records/tracing.js';
import type { TaskRow } from '../tasks/task-rows.js';
import type { Evidence } from '../verify/evidence.js';
import type { CaseFile } from './case-file.js';
import type { CaseRow } from './case-rows.js';

/** Each has a line in docs/reference/topics.md. */
export const stepTypes = [
  'CaseStarted',
  'CaseCompleted',
  'CaseCancelled',
  'CasePaused',
  'CaseResumed',
  'CaseUnlocked',
  'CaseMigrated',
  'TokensMoved',
  'CaseArchived',
  'CaseErased',
  'HoldPlaced',
  'HoldLifted',
  'DossierEdited',
  'Logged',
  'DataCorrected',
  'CaseRelabelled',
  'PeopleChanged',
  'LinksChanged',
  'ElementEntered',
  'ElementCompleted',
  'ElementCancelled',
  'ElementDeferred',
  'MilestoneReached',
  'DecisionEvaluated',
  'TaskCreated',
  'TaskStarted',
  'TaskReleased',
  'TaskAssigned',
  'TaskDelegated',
  'TaskRescheduled',
  'TaskChanged',
  'TaskEscalated',
  'TaskFailed',
  'TaskReopened',
  'TaskCompleted',
  'TaskErrored',
  'TaskExpired',
  'TaskCancelled',
  'ResultSupplied',
  'ResultRefused',
  'TimerFired',
  'MessageReceived',
  'SignalReceived',
  'CommandParked',
  'CommandRefused',
  'CommandDiscarded',
  'PauseApplied',
  'PauseLifted',
  'IncidentRaised',
  'IncidentResolved',
] as const;
export type StepType = (typeof stepTypes)[number];

/**
 * Steps are published to every reader of the case events, so they hold no dossier values and no error texts.
 * Only `text` may, and it is never published.
 * They leave out what their entry, their case or their model says.
 */
export interface HistoryStep extends Partial<Place> {
  type: StepType;
  actor: string;
  at?: Instant;
  elementType?: string;
  visit?: number;
  taskId?: string;
  incidentId?: string;
  commandId?: string;
  assignee?: string;
  code?: string;
  startedAt?: Instant;
  workedMs?: number;
  workedBy?: string;
  decisionId?: string;
  decisionVersion?: number;
  /** Counted from 1, in the order of the result. */
  matchedRules?: number[];
  /** Of a migration: of the case's own process, or of the one that `modelKey` names. The mapping is never published. */
  fromVersion?: number;
  toVersion?: number;
  mapping?: Record<string, string>;
  /** Only where that is not its entry's, because the case was migrated later in the same transaction. */
  caseVersion?: number;
  /** Of an entry in the process log. */
  text?: string;
  isPublic?: true;
  /** Never published. */
  evidence?: Evidence;
}

export type Versioned = Pick<HistoryStep, 'modelKey' | 'caseVersion'>;

/** The version in which a step's element is found, given the case as it was at the end of the step's entry. */
export const processOf = (
  { type, version }: ModelVersion,
  { modelKey, caseVersion = version }: Versioned,
): ModelVersion => (modelKey === undefined ? { type, version: caseVersion } : versionOf(modelKey));

/** One row of a case's history, and one record on the topic. */
export interface Entry {
  row: Pick<CaseRow, 'id' | 'type' | 'version' | 'businessKey' | 'metadata' | 'createdAt' | 'archivedAt' | 'erasedAt'>;
  sequence: number;
  at: Date;
  status: CaseRow['status'];
  steps: HistoryStep[];
  /** What the transaction changed in the dossier. It is never published. */
  trace?: Tracing[];
  /** The ids of the commands and messages that came to their end. */
  commands?: string[];
  messages?: string[];
  /** The case's tasks after these steps, where they are known. */
  tasks?: TaskRow[];
}

/** The texts of a step have at most 255 characters each, so this many fit in a Kafka record whatever they hold. */
const stepsPerEntry = 100;

/** Numbers what the transaction has done to the case. That is one entry, unless there are too many steps for one. */
export function closeEntries({ row, now, changes, tasks, storedState }: CaseFile): Entry[] {
  const { steps, trace, commands, messages } = changes;
  const ended = { commands: ifAny(commands), messages: ifAny(messages) };
  const entries: Entry[] = [];
  let status = storedState?.status ?? 'active';
  row.updatedAt = now;
  for (let start = 0; start === 0 || start < steps.length; start += stepsPerEntry) {
    const part = steps.slice(start, start + stepsPerEntry);
    const isLast = start + stepsPerEntry >= steps.length;
    if (part.some(({ type }) => type === 'CaseCompleted' || type === 'CaseCancelled')) status = row.status;
    const summary = isLast && { tasks: [...tasks.values()], trace: ifAny(trace), ...ended };
    entries.push({ row, sequence: ++row.sequence, at: now, status, steps: part, ...summary });
  }
  return entries;
}

const ifAny = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);

/** The number of the entry that holds the case's latest step, even if that is yet to be written. */
export const latestEntryOf = ({ row, changes }: CaseFile): number =>
  row.sequence + Math.ceil(changes.steps.length / stepsPerEntry);

const columns = new Columns({
  caseId: 'uuid',
  sequence: 'int',
  at: 'timestamptz',
  status: 'text',
  version: 'int',
  steps: 'jsonb',
  trace: 'jsonb',
  // An array cannot hold arrays of different lengths, so these two are spelt out.
  commands: 'text',
  messages: 'text',
});
const insert = prepared(
  `insert into caseline.history (${columns.names})
   select case_id, sequence, at, status, version, steps, trace, commands::uuid[], messages::uuid[] from ${columns.given}`,
);

export function appendHistory(entries: Entry[]): Statement[] {
  const rows = entries.map(({ row, sequence, at, status, steps, trace, commands, messages }) => ({
    caseId: row.id,
    sequence,
    at,
    status,
    version: row.version,
    steps,
    trace,
    commands: commands && `{${commands}}`,
    messages: messages && `{${messages}}`,
  }));
  return writing(insert, rows, columns.of);
}
