import Type, { type Static } from 'typebox';
import { parkingReasons } from '../lock/parked-rows.js';
import { Dossier, Id, Nullable, Time, titled } from './common.js';
import { IncidentView } from './incidents.js';
import { Metadata } from './metadata.js';
import { TaskView } from './tasks.js';

export const CaseStatus = Type.Enum(['active', 'completed', 'cancelled']);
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

export const LockOfCase = titled('LockOfCase', { caseId: Id, ...Lock.properties });
export const ParkedOfCase = titled('ParkedOfCase', { caseId: Id, ...Parked.properties });
export const TimerOfCase = titled('TimerOfCase', { caseId: Id, elementId: Type.String(), dueAt: Time });
