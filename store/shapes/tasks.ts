import Type, { type Static } from 'typebox';
import { taskStatuses } from '../tasks/task-rows.js';
import { Dossier, failureFields, Id, Nullable, Time, titled } from './common.js';

export const TaskKind = Type.Enum(['user', 'automatic']);
export const TaskStatus = Type.Enum([...taskStatuses]);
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
