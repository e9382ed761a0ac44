import type { Queries } from '../database/database.js';
import { caseNotFound, incidentNotFound, messageNotFound, type Refusal, taskNotFound } from '../refusal.js';
import type { Access } from './access.js';
import { messageInSight } from './addressees.js';
import type { CaseRight } from './rights.types.js';
import { caseColumns, caseInSight, inSight } from './sight.js';
import { taskInSight } from './task-sight.js';

interface TargetKind {
  table: string;
  caseColumn: string;
  /** The condition under which the caller has this right on the row. */
  within(access: Access, right: CaseRight, parameters: unknown[]): string;
  notFound(id: string): Refusal;
}

/** What a request can name by its id. */
export const targetKinds = {
  case: {
    table: 'caseline.cases',
    caseColumn: 'id',
    within: (access, right, parameters) => inSight(access.sight(right), caseColumns, parameters),
    notFound: caseNotFound,
  },
  task: { table: 'caseline.tasks', caseColumn: 'case_id', within: taskInSight, notFound: taskNotFound },
  incident: {
    table: 'caseline.incidents',
    caseColumn: 'case_id',
    within: (access, right, parameters) => caseInSight(access.sight(right), 'case_id', parameters),
    notFound: incidentNotFound,
  },
  message: {
    table: 'caseline.messages',
    caseColumn: 'case_id',
    within: messageInSight,
    notFound: messageNotFound,
  },
} satisfies Record<string, TargetKind>;

export interface Target {
  kind: keyof typeof targetKinds;
  id: string;
}

export interface Standing {
  caseId: string | null;
  isSeen: boolean;
  isAllowed: boolean;
}

/** Nothing if there is no such target. */
export async function standingOn(
  db: Queries,
  access: Access,
  right: CaseRight,
  { kind, id }: Target,
): Promise<Standing | undefined> {
  const { table, caseColumn, within } = targetKinds[kind];
  const parameters: unknown[] = [id];
  const [standing] = await db.query<Standing>(
    `select ${caseColumn} as "caseId", ${within(access, 'read', parameters)} as "isSeen",
            ${within(access, right, parameters)} as "isAllowed"
     from ${table} where id = $1`,
    parameters,
  );
  return standing;
}
