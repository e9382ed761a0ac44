import type { Variables } from '../../engine/index.js';
import { type Caller, hasRole, type Role } from '../callers.js';
import type { Action } from '../commands.js';
import type { RefusalCode } from '../refusal.js';
import { type CaseFilter, casesMatching } from '../views/cases.js';
import { type IncidentFilter, incidentsMatching } from '../views/incidents.js';
import type { Selection } from '../views/page.js';
import { type TaskFilter, tasksMatching } from '../views/tasks.js';

export type BatchFilter = Omit<CaseFilter & TaskFilter & IncidentFilter, 'status'>;

export interface BatchOrder {
  caller: Caller;
  dossier: Variables;
}

interface BatchAction {
  role?: Role;
  table: string;
  /** The column of that table which names the case. */
  caseColumn: string;
  notFound: RefusalCode;
  select(filter: BatchFilter, caller: Caller): Selection;
  commandFor(id: string, item: { batchId: string; position: number }, order: BatchOrder): Action;
}

/** What a batch can do, and to what. */
export const batchActions = {
  'complete-tasks': {
    table: 'caseline.tasks',
    caseColumn: 'case_id',
    notFound: 'TASK_NOT_FOUND',
    select: (filter, caller) =>
      tasksMatching({
        ...filter,
        kind: 'user',
        status: 'open',
        workableBy: hasRole(caller, 'admin') ? undefined : caller,
      }),
    commandFor: (taskId, item, { caller, dossier }) => ({
      type: 'HandInTask',
      taskId,
      variables: dossier,
      caller,
      item,
    }),
  },
  'cancel-cases': {
    role: 'operator',
    table: 'caseline.cases',
    caseColumn: 'id',
    notFound: 'CASE_NOT_FOUND',
    select: (filter) => casesMatching({ ...filter, status: 'active' }),
    commandFor: (_, item) => ({ type: 'CancelCase', item }),
  },
  'retry-incidents': {
    role: 'operator',
    table: 'caseline.incidents',
    caseColumn: 'case_id',
    notFound: 'INCIDENT_NOT_FOUND',
    select: (filter) => incidentsMatching({ ...filter, status: 'open' }),
    commandFor: (incidentId, item) => ({ type: 'RetryIncident', incidentId, item }),
  },
} satisfies Record<string, BatchAction>;

export type BatchActionName = keyof typeof batchActions;

export const batchActionOf = (name: BatchActionName): BatchAction => batchActions[name];
