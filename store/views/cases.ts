import type { CaseRow } from '../cases/case-rows.js';
import { openIncidentsOf } from '../cases/incidents.js';
import type { Database, Queries } from '../database/database.js';
import { caseNotFound } from '../refusal.js';
import { liveTasksOf, needsWork } from '../tasks/task-rows.js';
import { incidentViewOf } from './incidents.js';
import { type Page, type Paging, pageOf } from './page.js';
import type { CaseSummary, CaseTypeView, CaseView, HistoryEntry } from './shapes.js';
import { taskViewOf } from './tasks.js';

const summaryColumns = `id, type, version, status, business_key as "businessKey", metadata,
                        created_at as "createdAt", updated_at as "updatedAt"`;

export function summaryOf({
  id,
  type,
  version,
  status,
  businessKey,
  metadata,
  createdAt,
  updatedAt,
}: CaseRow): CaseSummary {
  return { id, type, version, status, businessKey, metadata, createdAt, updatedAt };
}

/** Reads each case with its tasks and incidents as they all were at one moment. */
export async function readCases(db: Database, ids: string[]): Promise<Map<string, CaseView>> {
  const [rows, tasks, incidents] = await db.snapshot((snapshot) => [
    snapshot.query<CaseSummary & Pick<CaseView, 'dossier'>>(
      `select ${summaryColumns}, dossier from caseline.cases where id = any($1::uuid[])`,
      [ids],
    ),
    liveTasksOf(snapshot, ids),
    openIncidentsOf(snapshot, ids),
  ]);
  const views = new Map<string, CaseView>(
    rows.map((row) => [row.id, { ...row, tasks: [], incidents: [], lock: null }]),
  );
  for (const task of tasks.filter(needsWork)) views.get(task.caseId)?.tasks.push(taskViewOf(task));
  for (const incident of incidents) views.get(incident.caseId)?.incidents.push(incidentViewOf(incident));
  return views;
}

export async function readCase(db: Database, id: string): Promise<CaseView> {
  const view = (await readCases(db, [id])).get(id);
  if (!view) throw caseNotFound(id);
  return view;
}

export interface CaseFilter {
  type?: string;
  status?: CaseSummary['status'];
  businessKey?: string;
}

/** Newest first. */
export async function listCases(db: Queries, filter: CaseFilter & Paging): Promise<Page<CaseSummary>> {
  const rows = await db.query<CaseSummary>(
    `select ${summaryColumns} from caseline.cases
     where ($1::text is null or type = $1) and ($2::text is null or status = $2)
       and ($3::text is null or business_key = $3) and ($4::uuid is null or id < $4)
     order by id desc limit $5`,
    [filter.type, filter.status, filter.businessKey, filter.cursor, filter.limit + 1],
  );
  return pageOf(rows, filter, ({ id }) => id);
}

export async function readHistory(db: Queries, caseId: string, paging: Paging): Promise<Page<HistoryEntry>> {
  const rows = await db.query<HistoryEntry>(
    'select sequence, at, steps from caseline.history where case_id = $1 and sequence > $2 order by sequence limit $3',
    [caseId, paging.cursor ?? 0, paging.limit + 1],
  );
  if (rows.length === 0 && paging.cursor === undefined) throw caseNotFound(caseId);
  return pageOf(rows, paging, ({ sequence }) => String(sequence));
}

/** The latest version of each. */
export async function listCaseTypes(db: Queries, paging: Paging): Promise<Page<CaseTypeView>> {
  const rows = await db.query<CaseTypeView>(
    `select distinct on (type) type, version, name, deployed_at as "deployedAt" from caseline.case_types
     where type > $1 order by type, version desc limit $2`,
    [paging.cursor ?? '', paging.limit + 1],
  );
  return pageOf(rows, paging, ({ type }) => type);
}
