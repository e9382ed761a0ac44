import Type, { type Static } from 'typebox';
import { Dossier, failureFields, Id, Nullable, Time, titled } from './common.js';

export const IncidentStatus = Type.Enum(['open', 'resolved']);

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
