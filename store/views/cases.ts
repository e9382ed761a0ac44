import { awaitedBy } from '../../engine/index.js';
import type { CaseRow } from '../cases/case-rows.js';
import { openIncidentsOf } from '../cases/incidents.js';
import { type Database, prepared, type Queries } from '../database/database.js';
import { type ParkedRow, parkedOf } from '../lock/parked-rows.js';
import { hasLink } from '../metadata/links.js';
import { caseNotFound } from '../refusal.js';
import type { Access } from '../rights/access.js';
import type { CaseRight } from '../rights/rights.types.js';
import { caseColumns, inSight } from '../rights/sight.js';
import type { CaseSummary, CaseView } from '../shapes/cases.js';
import { liveTasksOf, needsWork, type TaskRow } from '../tasks/task-rows.js';
import { incidentViewOf } from './incidents.js';
import { type Page, type Paging, readPage, type Selection } from './page.js';
import { taskViewOf } from './tasks.js';

const summaryColumns = `id, type, version, status, business_key as "businessKey", metadata,
                        created_at as "createdAt", updated_at as "updatedAt",
                        archived_at as "archivedAt", erased_at as "erasedAt"`;

export function summaryOf({
  id,
  type,
  version,
  status,
  businessKey,
  metadata,
  createdAt,
  updatedAt,
  archivedAt,
  erasedAt,
}: CaseRow): CaseSummary {
  return { id, type, version, status, businessKey, metadata, createdAt, updatedAt, archivedAt, erasedAt };
}

/** Reads a case with all that belongs to it, as it was at one moment. */
export async function readCase(db: Database, id: string): Promise<CaseView> {
  const [[found], tasks, incidents, parked] = await db.snapshot((snapshot) => [
    snapshot.query<CaseSummary & Pick<CaseRow, 'dossier' | 'process' | 'pausedBy'> & Pick<CaseView, 'typePausedBy'>>(
      prepared(`select ${summaryColumns}, dossier, process, paused_by as "pausedBy",
              (select paused_by from caseline.pauses
               where scope = 'case-type' and name = cases.type and resumed_at is null) as "typePausedBy"
       from caseline.cases where id = $1`),
      [id],
    ),
    liveTasksOf(snapshot, [id]),
    openIncidentsOf(snapshot, [id]),
    parkedOf(snapshot, [id]),
  ]);
  if (!found) throw caseNotFound(id);
  const { process: _, ...row } = found;
  const holder = tasks.find(({ lockedAt }) => lockedAt);
  return {
    ...row,
    tasks: tasks.filter(needsWork).map(taskViewOf),
    subscriptions: awaitedBy(found),
    incidents: incidents.map(incidentViewOf),
    lock: holder ? lockViewOf(holder) : null,
    parked: parked.map(parkedViewOf),
  };
}

export function lockViewOf(task: TaskRow): NonNullable<CaseView['lock']> {
  const { id: taskId, elementId, kind, status, holder, leaseEndsAt } = taskViewOf(task);
  return { taskId, elementId, kind, status, holder, since: task.lockedAt as Date, leaseEndsAt };
}

export function parkedViewOf({
  command: { id, actor, action },
  reason,
  parkedAt,
}: ParkedRow): CaseView['parked'][number] {
  return {
    id,
    type: action.type,
    actor,
    reason,
    since: parkedAt,
    ...('taskId' in action && { taskId: action.taskId }),
    ...('name' in action && { name: action.name }),
  };
}

export interface CaseFilter {
  type?: string;
  version?: number;
  status?: CaseSummary['status'];
  businessKey?: string;
  linkedTo?: string;
  relation?: string;
}

export function casesMatching(access: Access, right: CaseRight, filter: CaseFilter): Selection {
  const { type, status, businessKey, version, ...link } = filter;
  const parameters = [type, status, businessKey, version];
  return {
    sql: `caseline.cases
      where ($1::text is null or type = $1) and ($2::text is null or status = $2) and ($3::text is null or business_key = $3)
        and ($4::int is null or version = $4) and ${hasLink(link, access.sight(), parameters)} and ${inSight(access.sight(right), caseColumns, parameters)}`,
    parameters,
  };
}

export function listCases(db: Queries, access: Access, filter: CaseFilter & Paging): Promise<Page<CaseSummary>> {
  return readPage(db, summaryColumns, casesMatching(access, 'read', filter), 'newest first', filter);
}
