import Type, { type Static, type TSchema } from 'typebox';
import type { Variables } from '../../engine/index.js';
import { taskStatuses } from '../tasks/task-rows.js';

// What readers get. One declaration gives the TypeScript type and the OpenAPI document.

const Nullable = <Schema extends TSchema>(schema: Schema) => Type.Union([schema, Type.Null()]);
const Id = Type.String({ format: 'uuid' });
const Time = Type.Unsafe<Date>(Type.String({ format: 'date-time' }));

export const Dossier = Type.Unsafe<Variables>(Type.Object({}, { additionalProperties: true }));

export const Metadata = Type.Object(
  {
    title: Type.Optional(Type.String({ maxLength: 500 })),
    labels: Type.Optional(
      Type.Unsafe<Record<string, string>>({
        type: 'object',
        maxProperties: 50,
        propertyNames: { maxLength: 100 },
        additionalProperties: { type: 'string', maxLength: 500 },
      }),
    ),
  },
  { additionalProperties: false, description: 'Published with every case event, unlike the dossier.' },
);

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

export const TaskView = Type.Object({
  id: Id,
  caseId: Id,
  elementId: Type.String(),
  name: Nullable(Type.String()),
  kind: TaskKind,
  status: TaskStatus,
  taskType: Nullable(Type.String()),
  pool: Nullable(Type.String()),
  attempt: Type.Integer(),
  holder: Nullable(Type.String()),
  retryAt: Nullable(Time),
  lastFailure: Nullable(Type.Object(failureFields)),
  createdAt: Time,
  endedAt: Nullable(Time),
});
export type TaskView = Static<typeof TaskView>;

export const IncidentView = Type.Object({
  id: Id,
  caseId: Id,
  elementId: Nullable(Type.String()),
  taskId: Nullable(Id),
  status: IncidentStatus,
  ...failureFields,
  createdAt: Time,
  resolvedAt: Nullable(Time),
  resolvedBy: Nullable(Type.String()),
});
export type IncidentView = Static<typeof IncidentView>;

export const CaseSummary = Type.Object({
  id: Id,
  type: Type.String(),
  version: Type.Integer(),
  status: CaseStatus,
  businessKey: Nullable(Type.String()),
  metadata: Metadata,
  createdAt: Time,
  updatedAt: Time,
});
export type CaseSummary = Static<typeof CaseSummary>;

export const CaseView = Type.Object({
  ...CaseSummary.properties,
  dossier: Dossier,
  tasks: Type.Array(TaskView, { description: 'The tasks that still need work.' }),
  incidents: Type.Array(IncidentView, { description: 'The open incidents.' }),
  lock: Type.Null(),
});
export type CaseView = Static<typeof CaseView>;

export const HistoryEntry = Type.Object({
  sequence: Type.Integer(),
  at: Time,
  steps: Type.Array(
    Type.Object({
      type: Type.String(),
      actor: Type.String(),
      elementId: Type.Optional(Type.String()),
      elementType: Type.Optional(Type.String()),
      taskId: Type.Optional(Id),
      incidentId: Type.Optional(Id),
      code: Type.Optional(Type.String()),
    }),
  ),
});
export type HistoryEntry = Static<typeof HistoryEntry>;

export const CaseTypeView = Type.Object({
  type: Type.String(),
  version: Type.Integer(),
  name: Nullable(Type.String()),
  deployedAt: Time,
});
export type CaseTypeView = Static<typeof CaseTypeView>;

export const DeploymentView = Type.Object({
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
  warnings: Type.Array(
    Type.Object({
      file: Type.String(),
      elementId: Nullable(Type.String()),
      code: Type.String(),
      message: Type.String(),
      fix: Type.String(),
    }),
  ),
});
export type DeploymentView = Static<typeof DeploymentView>;
