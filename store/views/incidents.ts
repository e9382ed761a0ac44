import { type IncidentRow, incidentColumns } from '../cases/incidents.js';
import type { Queries } from '../database/database.js';
import { incidentNotFound } from '../refusal.js';
import { caseInSight, type Sight } from '../rights/sight.js';
import type { IncidentCount, IncidentView, IncidentWithResult } from '../shapes/incidents.js';
import { type Page, type Paging, readPage, type Selection } from './page.js';

export function incidentViewOf({ failure, command, ...incident }: IncidentRow): IncidentView {
  return { ...incident, commandId: command?.id ?? null, status: incident.resolvedAt ? 'resolved' : 'open', ...failure };
}

export async function readIncident(db: Queries, id: string): Promise<IncidentWithResult> {
  const [incident] = await db.query<IncidentRow>(`select ${incidentColumns} from caseline.incidents where id = $1`, [
    id,
  ]);
  if (!incident) throw incidentNotFound(id);
  const action = incident.command?.action;
  return { ...incidentViewOf(incident), result: action?.type === 'CompleteTask' ? action.variables : null };
}

export interface IncidentFilter {
  caseId?: string;
  /** The case's type. */
  type?: string;
  elementId?: string;
  code?: string;
  /** Without it, the open ones. */
  status?: IncidentView['status'];
}

export function incidentsMatching(sight: Sight, { caseId, type, elementId, code, status }: IncidentFilter): Selection {
  const parameters = [caseId, type, elementId, code, status === 'resolved'];
  return {
    sql: `caseline.incidents
      where ($1::uuid is null or case_id = $1)
        and ($2::text is null or $2 = (select type from caseline.cases where cases.id = case_id))
        and ($3::text is null or element_id = $3)
        and ($4::text is null or failure ->> 'code' = $4)
        and (resolved_at is not null) = $5
        and ${caseInSight(sight, 'case_id', parameters)}`,
    parameters,
  };
}

const mostCauses = 200;

/** By cause, the largest group first. A batch that filters by the same three fields retries just that group. */
export function countIncidents(db: Queries, sight: Sight, filter: IncidentFilter): Promise<IncidentCount[]> {
  const { sql, parameters } = incidentsMatching(sight, filter);
  return db.query(
    `select type, "elementId", code, count, since,
            (select failure ->> 'message' from caseline.incidents where id = oldest) as message from (
       select (select type from caseline.cases where cases.id = case_id), element_id as "elementId", failure ->> 'code' as code,
              count(*)::int, min(created_at) as since, min(id::text)::uuid as oldest
       from ${sql} group by 1, 2, 3 order by count desc, since limit ${mostCauses}
     ) as causes`,
    parameters,
  );
}

export async function listIncidents(
  db: Queries,
  sight: Sight,
  filter: IncidentFilter & Paging,
): Promise<Page<IncidentView>> {
  const { items, next } = await readPage<IncidentRow>(
    db,
    incidentColumns,
    incidentsMatching(sight, filter),
    'oldest first',
    filter,
  );
  return { items: items.map(incidentViewOf), next };
}
