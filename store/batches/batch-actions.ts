import type { Variables } from '../../engine/index.js';
import type { Action, ActionOf } from '../commands.js';
import type { Access } from '../rights/access.js';
import { type Caller, isAdmin } from '../rights/callers.js';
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
  /** Only in a batch to migrate. Its edit has no variables: they are in `dossier`, which goes when the batch ends. */
  migration?: ActionOf<'MigrateCase'> | null;
}

interface BatchAction {
  kind: Target['kind'];
  /** What the caller needs on each item. */
  right: CaseRight;
  select(filter: BatchFilter, access: Access, order: Pick<BatchOrder, 'migration'>): Selection;
  commandFor(id: string, item: { batchId: string; position: number }, order: BatchOrder): Action;
}

type Migration = ActionOf<'MigrateCase'>;

export function migrationIn({ migration, dossier }: Omit<BatchOrder, 'caller'>): Migration {
  const { edit, ...rest } = migration as Migration;
  return edit ? { ...rest, edit: { ...edit, variables: dossier } } : rest;
}

/** Those of the cases in which the process runs on another version, as their own or as a called one. */
function yetToGo({ sql, parameters }: Selection, { process, version }: Migration): Selection {
  const [type, number] = [`$${parameters.length + 1}::text`, `$${parameters.length + 2}::int`];
  return {
    sql: `${sql} and (type = ${type} and version <> ${number} or exists (
      select from jsonb_array_elements(process -> 'tokens') as token
      where split_part(token ->> 'modelKey', ' ', 2) = ${type} and split_part(token ->> 'modelKey', ' ', 1)::int <> ${number}))`,
    parameters: [...parameters, process, version],
  };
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
  'migrate-cases': {
    kind: 'case',
    right: 'repair',
    select: (filter, access, { migration }) =>
      yetToGo(casesMatching(access, 'repair', { ...filter, status: 'active' }), migration as Migration),
    commandFor: (_, item, order) => ({ ...migrationIn(order), item }),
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
