import Type, { type Static, type TProperties, type TSchema } from 'typebox';
import type { Variables } from '../../engine/index.js';
import { Caller } from '../callers.js';
import { letterStatuses } from '../dead-letters/letters.js';
import { parkingReasons } from '../lock/parked-rows.js';
import { messageStatuses } from '../messages/message-rows.js';
import { Metadata } from '../metadata/shape.js';
import { taskStatuses } from '../tasks/task-rows.js';

// What readers get. One declaration gives the TypeScript type and the OpenAPI document.

export const Nullable = <Schema extends TSchema>(schema: Schema) => Type.Union([schema, Type.Null()]);
/** The title names it in the client, and in those that others generate from the OpenAPI document. */
export const titled = <Fields extends TProperties>(title: string, fields: Fields) => Type.Object(fields, { title });
export const Id = Type.String({ format: 'uuid' });
export const Time = Type.Unsafe<Date>(Type.String({ format: 'date-time' }));

export const Dossier = Type.Unsafe<Variables>(Type.Object({}, { additionalProperties: true }));

const failureFields = {
  code: Type.String(),
  message: Type.String(),
  fix: Type.String(),
  stack: Type.Optional(Type.String()),
};

export const TaskKind = Type.Enum(['user', 'automatic']);
export const TaskStatus = Type.Enum([...taskStatuses]);
export const CaseStatus = Type.Enum(['active', 'completed', 'cancelled']);
export const IncidentStatus = Type.Enum(['open', 'resolved']);

export const TaskView = titled('Task', {
  id: Id,
  caseId: Id,
  elementId: Type.String(),
  name: Nullable(Type.String()),
  description: Nullable(Type.String({ description: 'Of a one-off task.' })),
  addedBy: Nullable(Type.String({ description: 'Who added it, if it is a one-off task.' })),
  kind: TaskKind,
  status: TaskStatus,
  holder: Nullable(Type.String({ description: 'The person or worker that has it, or that handed it in.' })),
  leaseEndsAt: Nullable(Time),
  assignee: Nullable(Type.String()),
  owner: Nullable(Type.String({ description: 'Who delegated it.' })),
  candidateUsers: Type.Array(Type.String()),
  candidateGroups: Type.Array(Type.String()),
  priority: Nullable(Type.Integer()),
  dueAt: Nullable(Time),
  followUpAt: Nullable(Time),
  expiresAt: Nullable(Time),
  formKey: Nullable(Type.String({ description: 'The form that the model names, as it is written there.' })),
  taskType: Nullable(Type.String()),
  pool: Nullable(Type.String()),
  lane: Type.Enum(['normal', 'bulk']),
  attempt: Type.Integer(),
  retryAt: Nullable(Time),
  replyDueAt: Nullable(Time),
  lastFailure: Nullable(
    Type.Object({ ...failureFields, elementId: Type.Optional(Type.String({ description: 'In an inline task.' })) }),
  ),
  createdAt: Time,
  endedAt: Nullable(Time),
});
export type TaskView = Static<typeof TaskView>;

export const TaskWithData = titled('TaskWithData', {
  ...TaskView.properties,
  dossier: Dossier,
  draft: Nullable(Dossier),
  draftBy: Nullable(Type.String()),
});
export type TaskWithData = Static<typeof TaskWithData>;

export const IncidentView = titled('Incident', {
  id: Id,
  caseId: Id,
  elementId: Nullable(Type.String()),
  taskId: Nullable(Id),
  commandId: Nullable(Type.String({ format: 'uuid', description: 'The command that it keeps, and a retry runs.' })),
  status: IncidentStatus,
  ...failureFields,
  createdAt: Time,
  resolvedAt: Nullable(Time),
  resolvedBy: Nullable(Type.String()),
});
export type IncidentView = Static<typeof IncidentView>;

export const IncidentWithResult = titled('IncidentWithResult', {
  ...IncidentView.properties,
  /** That of a task, if it could not be applied. */
  result: Nullable(Dossier),
});
export type IncidentWithResult = Static<typeof IncidentWithResult>;

export const IncidentCount = titled('IncidentCount', {
  type: Type.String(),
  elementId: Nullable(Type.String()),
  code: Type.String(),
  count: Type.Integer(),
  since: Time,
  message: Type.String({ description: 'That of the oldest.' }),
});
export type IncidentCount = Static<typeof IncidentCount>;

export const CaseSummary = titled('CaseSummary', {
  id: Id,
  type: Type.String(),
  version: Type.Integer(),
  status: CaseStatus,
  businessKey: Nullable(Type.String()),
  metadata: Metadata,
  createdAt: Time,
  updatedAt: Time,
  archivedAt: Type.Union([Time, Type.Null()], { description: 'Since then its dossier is empty, and it has no trace.' }),
  erasedAt: Type.Union([Time, Type.Null()], { description: 'Since then nothing personal of it is left.' }),
});
export type CaseSummary = Static<typeof CaseSummary>;

export const Lock = titled('Lock', {
  taskId: Id,
  ...Type.Pick(TaskView, ['elementId', 'kind', 'status', 'holder', 'leaseEndsAt']).properties,
  since: Time,
});

export const Parked = titled('Parked', {
  id: Id,
  type: Type.String(),
  actor: Type.String(),
  reason: Type.Enum([...parkingReasons]),
  since: Time,
  taskId: Type.Optional(Id),
  name: Type.Optional(Type.String({ description: 'Of a message or a signal.' })),
});

export const Awaited = Type.Union(
  [
    Type.Object({ elementId: Type.String(), kind: Type.Literal('timer'), dueAt: Time }),
    Type.Object({
      elementId: Type.String(),
      kind: Type.Enum(['message', 'signal']),
      name: Type.String(),
      correlationKey: Nullable(Type.String()),
    }),
  ],
  { title: 'Subscription' },
);

export const CaseView = titled('Case', {
  ...CaseSummary.properties,
  dossier: Dossier,
  tasks: Type.Array(TaskView, { description: 'The tasks that still need work.' }),
  incidents: Type.Array(IncidentView, { description: 'The open incidents.' }),
  subscriptions: Type.Array(Awaited, { description: 'The timers, messages and signals that it waits for.' }),
  lock: Nullable(Lock),
  parked: Type.Array(Parked, { description: 'What waits, in the order of arrival.' }),
  pausedBy: Nullable(Type.String()),
  typePausedBy: Nullable(Type.String({ description: 'Who has paused every case of its type.' })),
});
export type CaseView = Static<typeof CaseView>;

export const HistoryEntry = titled('HistoryEntry', {
  sequence: Type.Integer(),
  at: Time,
  steps: Type.Array(
    Type.Object({
      type: Type.String(),
      actor: Type.String(),
      elementId: Type.Optional(Type.String()),
      elementType: Type.Optional(Type.String()),
      processId: Type.Optional(Type.String({ description: 'For an element of a called process.' })),
      processVersion: Type.Optional(Type.Integer({ description: 'For an element of a called process.' })),
      visit: Type.Optional(Type.Integer({ description: 'Alike for the steps of one visit to an element.' })),
      at: Type.Optional(Time),
      taskId: Type.Optional(Id),
      incidentId: Type.Optional(Id),
      commandId: Type.Optional(Id),
      assignee: Type.Optional(Type.String()),
      code: Type.Optional(Type.String()),
      startedAt: Type.Optional(Time),
      workedMs: Type.Optional(Type.Integer({ description: 'How long the attempt that this step ends was at work.' })),
      workedBy: Type.Optional(Type.String()),
      fromVersion: Type.Optional(Type.Integer({ description: 'Of a migration.' })),
      toVersion: Type.Optional(Type.Integer({ description: 'Of a migration.' })),
      mapping: Type.Optional(Type.Record(Type.String(), Type.String(), { description: 'Of a migration.' })),
      decisionId: Type.Optional(Type.String()),
      decisionVersion: Type.Optional(Type.Integer()),
      matchedRules: Type.Optional(Type.Array(Type.Integer(), { description: 'Of a table, counted from 1.' })),
    }),
  ),
});
export type HistoryEntry = Static<typeof HistoryEntry>;

export const MessageView = titled('Message', {
  messageId: Id,
  kind: Type.Enum(['message', 'signal']),
  name: Type.String(),
  id: Nullable(Type.String({ description: 'The one that its sender gave.' })),
  correlationKey: Nullable(Type.String()),
  status: Type.Enum([...messageStatuses]),
  reason: Nullable(Type.String({ description: 'Why no case has taken it, such as NOT_AWAITED.' })),
  caseId: Nullable(Type.String({ format: 'uuid', description: 'The case that it names, went to or started.' })),
  reached: Nullable(Type.Integer({ description: 'How many cases a signal for many has been sent to, or started.' })),
  sentBy: Type.String(),
  fromCaseId: Nullable(Type.String({ format: 'uuid', description: 'The case that threw it.' })),
  receivedAt: Time,
  expiresAt: Time,
});
export type MessageView = Static<typeof MessageView>;

export const MessageWithPayload = titled('MessageWithPayload', {
  ...MessageView.properties,
  payload: Nullable(Dossier),
});
export type MessageWithPayload = Static<typeof MessageWithPayload>;

export const CaseTypeView = titled('CaseType', {
  type: Type.String(),
  version: Type.Integer(),
  name: Nullable(Type.String()),
  deployedAt: Time,
  rights: Type.Array(Type.String(), { description: 'What the caller may do with every case of the type.' }),
});
export type CaseTypeView = Static<typeof CaseTypeView>;

export const CaseTypeWithSchema = Type.Object({
  ...CaseTypeView.properties,
  dossierSchema: Nullable(Dossier),
});
export type CaseTypeWithSchema = Static<typeof CaseTypeWithSchema>;

export const StartTimerView = titled('StartTimer', {
  type: Type.String(),
  elementId: Type.String(),
  dueAt: Nullable(Time),
  failure: Nullable(Type.Object({ code: Type.String(), message: Type.String(), fix: Type.String() })),
  failedAt: Nullable(Time),
});
export type StartTimerView = Static<typeof StartTimerView>;

export const FindingView = titled('Finding', {
  file: Type.String(),
  elementId: Nullable(Type.String()),
  code: Type.String(),
  message: Type.String(),
  fix: Type.String(),
});

export const DeploymentView = titled('Deployment', {
  id: Id,
  changed: Type.Boolean(),
  caseTypes: Type.Array(
    Type.Object({
      type: Type.String(),
      version: Type.Integer(),
      name: Nullable(Type.String()),
      changed: Type.Boolean(),
    }),
  ),
  decisions: Type.Array(
    Type.Object({ id: Type.String(), version: Type.Integer(), name: Nullable(Type.String()), changed: Type.Boolean() }),
  ),
  warnings: Type.Array(FindingView),
});
export type DeploymentView = Static<typeof DeploymentView>;

export const PauseView = titled('Pause', {
  id: Id,
  scope: Type.Enum(['case-type', 'task-type']),
  name: Type.String(),
  pausedBy: Type.String(),
  pausedAt: Time,
});
export type PauseView = Static<typeof PauseView>;

export const itemStatuses = ['pending', 'sent', 'applied', 'refused', 'failed'] as const;
export const ItemStatus = Type.Enum([...itemStatuses]);
export const BatchStatus = Type.Enum(['running', 'paused', 'completed', 'cancelled']);

export const BatchView = titled('Batch', {
  id: Id,
  action: Type.String(),
  status: BatchStatus,
  total: Type.Integer(),
  counts: Type.Record(ItemStatus, Type.Integer()),
  createdBy: Type.String(),
  createdAt: Time,
  endedAt: Nullable(Time),
});
export type BatchView = Static<typeof BatchView>;

export const BatchItemView = titled('BatchItem', {
  position: Type.Integer(),
  id: Id,
  caseId: Nullable(Id),
  status: ItemStatus,
  code: Nullable(Type.String()),
  detail: Nullable(Type.String()),
});
export type BatchItemView = Static<typeof BatchItemView>;

export const ApiKeyView = titled('ApiKey', {
  id: Id,
  ...Caller.properties,
  createdBy: Type.String(),
  createdAt: Time,
  expiresAt: Nullable(Time),
  revokedAt: Nullable(Time),
});
export type ApiKeyView = Static<typeof ApiKeyView>;

export const LetterStatus = Type.Enum([...letterStatuses]);

const letterOrigin = {
  group: Type.String({ description: 'The consumer group that set it aside.' }),
  topic: Type.String(),
  code: Type.String(),
};

const letterFields = {
  id: Id,
  ...letterOrigin,
  partition: Type.Integer(),
  offset: Type.String(),
  cause: Type.String({ description: 'Why it was last set aside.' }),
  status: LetterStatus,
  replays: Type.Integer(),
  createdAt: Time,
  changedBy: Nullable(Type.String({ description: 'Who last asked for its replay, or discarded it.' })),
  changedAt: Nullable(Time),
};

export const DeadLetterView = titled('DeadLetter', letterFields);
export type DeadLetterView = Static<typeof DeadLetterView>;

const Bytes = Type.Union([Type.Object({ text: Type.String() }), Type.Object({ base64: Type.String() })]);
export type Bytes = Static<typeof Bytes>;

export const DeadLetterWithRecord = titled('DeadLetterWithRecord', {
  ...letterFields,
  timestamp: Nullable(Time),
  key: Nullable(Bytes),
  headers: Type.Record(Type.String(), Bytes),
  value: Nullable(Bytes),
});
export type DeadLetterWithRecord = Static<typeof DeadLetterWithRecord>;

export const DeadLetterCount = titled('DeadLetterCount', { ...letterOrigin, count: Type.Integer() });
export type DeadLetterCount = Static<typeof DeadLetterCount>;
