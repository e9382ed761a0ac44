import type { Variables } from '../../engine/index.js';
import { type Caller, isAdmin } from '../callers.js';
import type { Action } from '../commands.js';
import type { Access } from '../rights/access.js';
import type { CaseRight } from '../rights/rights.types.js';
import type { Target } from '../rights/targets.js';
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
  kind: Target['kind'];
  /** What the caller needs on each item. */
  right: CaseRight;
  select(filter: BatchFilter, access: Access): Selection;
  commandFor(id: string, item: { batchId: string; position: number }, order: BatchOrder): Action;
}

/** What a batch can do, and to what. */
export const batchActions = {
  'complete-tasks': {
    kind: 'task',
    right: 'work',
    select: (filter, access) =>
      tasksMatching(access, 'work', {
        ...filter,
        kind: 'user',
        status: 'open',
        mine: !isAdmin(access.caller),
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
    kind: 'case',
    right: 'repair',
    select: (filter, access) => casesMatching(access, 'repair', { ...filter, status: 'active' }),
    commandFor: (_, item) => ({ type: 'CancelCase', item }),
  },
  'retry-incidents': {
    kind: 'incident',
    right: 'repair',
    select: (filter, access) => incidentsMatching(access.sight('repair'), { ...filter, status: 'open' }),
    commandFor: (incidentId, item) => ({ type: 'RetryIncident', incidentId, item }),
  },
} satisfies Record<string, BatchAction>;

export type BatchActionName = keyof typeof batchActions;

export const batchActionOf = (name: BatchActionName): BatchAction => batchActions[name];
