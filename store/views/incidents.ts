import { type IncidentRow, incidentColumns } from '../cases/incidents.js';
import type { Queries } from '../database/database.js';
import { incidentNotFound } from '../refusal.js';
import { type Page, type Paging, pageOf } from './page.js';
import type { IncidentView } from './shapes.js';

export function incidentViewOf({ failure, command: _, ...incident }: IncidentRow): IncidentView {
  return { ...incident, status: incident.resolvedAt ? 'resolved' : 'open', ...failure };
}

export async function readIncident(db: Queries, id: string): Promise<IncidentView> {
  const [incident] = await db.query<IncidentRow>(`select ${incidentColumns} from caseline.incidents where id = $1`, [
    id,
  ]);
  if (!incident) throw incidentNotFound(id);
  return incidentViewOf(incident);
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

/** Oldest first. */
export async function listIncidents(db: Queries, filter: IncidentFilter & Paging): Promise<Page<IncidentView>> {
  const { caseId, type, elementId, code, status, cursor, limit } = filter;
  const rows = await db.query<IncidentRow>(
    `select ${incidentColumns} from caseline.incidents
     where ($1::uuid is null or case_id = $1)
       and ($2::text is null or $2 = (select type from caseline.cases where cases.id = case_id))
       and ($3::text is null or element_id = $3)
       and ($4::text is null or failure ->> 'code' = $4)
       and (resolved_at is not null) = $5
       and ($6::uuid is null or id > $6)
     order by id limit $7`,
    [caseId, type, elementId, code, status === 'resolved', cursor, limit + 1],
  );
  return pageOf(rows.map(incidentViewOf), filter, ({ id }) => id);
}
