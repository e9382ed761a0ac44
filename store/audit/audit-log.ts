import type { AuditRecord } from '../../schemas/records.generated.js';
import type { Queries } from '../database/database.js';
import { type Page, type Paging, readPage } from '../views/page.js';

export type AuditEntry = Omit<AuditRecord, 'at'> & { at: Date };

/** The record's id is the row's key, so a repeat needs no inbox. */
export async function storeAudit(db: Queries, records: AuditRecord[]): Promise<void> {
  const rows = records.map(({ id, at, user, operation, outcome, caseIds, ...details }) => ({
    id,
    at: new Date(at),
    user,
    operation,
    outcome,
    caseIds,
    details,
  }));
  await db.query(
    `insert into caseline.audit_log (id, at, "user", operation, outcome, case_ids, details)
     select * from jsonb_to_recordset($1::jsonb)
       as record (id uuid, at timestamptz, "user" text, operation text, outcome text, "caseIds" uuid[], details jsonb)
     order by id -- One lock order, for two consumers that hold the same records during a rebalance.
     on conflict (id) do nothing`,
    [JSON.stringify(rows)],
  );
}

export interface AuditFilter {
  user?: string;
  caseId?: string;
  target?: string;
  operation?: string;
  outcome?: string;
  requestId?: string;
  from?: string;
  before?: string;
}

export async function listAudit(db: Queries, filter: AuditFilter & Paging): Promise<Page<AuditEntry>> {
  const { user, caseId, target, operation, outcome, requestId, from, before } = filter;
  const matching = {
    sql: `caseline.audit_log
      where ($1::text is null or "user" = $1) and ($2::uuid is null or case_ids @> array[$2::uuid])
        and ($3::text is null or details ->> 'target' = $3) and ($4::text is null or operation = $4)
        and ($5::text is null or outcome = $5) and ($6::text is null or details ->> 'requestId' = $6)
        and ($7::timestamptz is null or at >= $7) and ($8::timestamptz is null or at < $8)`,
    parameters: [
      user,
      caseId,
      target,
      operation,
      outcome,
      requestId,
      from && new Date(from),
      before && new Date(before),
    ],
  };
  const columns = 'id, at, "user", operation, outcome, case_ids::text[] as "caseIds", details';
  const page = await readPage<AuditEntry & { details: object }>(db, columns, matching, 'newest first', filter);
  return { ...page, items: page.items.map(({ details, ...entry }) => ({ ...entry, ...details })) };
}
