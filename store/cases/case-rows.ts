import type { CaseState, Metadata } from '../../engine/index.js';
import type { Lane } from '../../schemas/records.generated.js';
import type { Transaction } from '../database/database.js';
import { type CaseData, dataOf } from './case-data.js';

export interface CaseRow extends CaseState {
  id: string;
  type: string;
  version: number;
  lane: Lane;
  businessKey: string | null;
  metadata: Metadata;
  /** Names its dossier and collections as they are now. */
  dataId: string;
  pausedBy: string | null;
  /** How many `Continue` commands are on their way to it. */
  continuations: number;
  /** The number of the last history row and event. */
  sequence: number;
  createdAt: Date;
  updatedAt: Date;
  archivedAt: Date | null;
  /** An erased case is archived too. */
  erasedAt: Date | null;
}

/** Data that is `known` by its id is not fetched. */
export async function lockCaseRows(tx: Transaction, ids: string[], known: Map<string, CaseData>): Promise<CaseRow[]> {
  const rows = await tx.query<CaseRow & CaseData>(
    `select id, type, version, status, lane, business_key as "businessKey", metadata, process, data_id as "dataId",
            case when data_id <> all($2::uuid[]) then dossier end as dossier,
            case when data_id <> all($2::uuid[]) then collections end as collections,
            paused_by as "pausedBy", continuations, sequence, created_at as "createdAt", updated_at as "updatedAt",
            archived_at as "archivedAt", erased_at as "erasedAt"
     from caseline.cases where id = any($1::uuid[])
     order by id -- One lock order, so overlapping batches wait here instead of deadlocking.
     for update`,
    [ids, [...known.keys()]],
  );
  return rows.map(({ collections: fetched, ...row }) => {
    const { dossier, collections } = known.get(row.dataId) ?? { dossier: row.dossier, collections: fetched };
    return { ...row, dossier, process: { ...row.process, collections } };
  });
}

/** Data that has not changed is left out, which spares large data from being stored again. */
function columnsOf(row: CaseRow, stored?: CaseData) {
  const { dossier, collections } = dataOf(row);
  return {
    process: { ...row.process, collections: undefined },
    dossier: dossier === stored?.dossier ? undefined : dossier,
    collections: collections === stored?.collections ? undefined : collections,
  };
}

export async function insertCaseRows(tx: Transaction, rows: CaseRow[]): Promise<void> {
  if (rows.length === 0) return;
  await tx.query(
    `insert into caseline.cases
       (id, type, version, status, lane, business_key, metadata, dossier, collections, data_id, process, continuations,
        sequence, created_at, updated_at)
     select * from jsonb_to_recordset($1::jsonb) as added (
       id uuid, type text, version int, status text, lane text, "businessKey" text, metadata jsonb, dossier jsonb,
       collections jsonb, "dataId" uuid, process jsonb, continuations int, sequence int, "createdAt" timestamptz,
       "updatedAt" timestamptz)`,
    [JSON.stringify(rows.map((row) => ({ ...row, ...columnsOf(row) })))],
  );
}

export async function updateCaseRows(
  tx: Transaction,
  changed: { row: CaseRow; storedState?: CaseState; storedMetadata: Metadata }[],
): Promise<void> {
  if (changed.length === 0) return;
  const updates = changed.map(({ row, storedState, storedMetadata }) => {
    const { id, status, dataId, pausedBy, continuations, sequence, updatedAt } = row;
    return {
      id,
      status,
      metadata: row.metadata === storedMetadata ? undefined : row.metadata,
      dataId,
      pausedBy,
      continuations,
      sequence,
      updatedAt,
      ...columnsOf(row, storedState && dataOf(storedState)),
    };
  });
  await tx.query(
    `update caseline.cases
     set status = changed.status, process = changed.process, dossier = coalesce(changed.dossier, cases.dossier),
         collections = coalesce(changed.collections, cases.collections), data_id = changed."dataId",
         metadata = coalesce(changed.metadata, cases.metadata),
         paused_by = changed."pausedBy", continuations = changed.continuations,
         sequence = changed.sequence, updated_at = changed."updatedAt"
     from jsonb_to_recordset($1::jsonb) as changed (
       id uuid, status text, metadata jsonb, process jsonb, dossier jsonb, collections jsonb, "dataId" uuid,
       "pausedBy" text, continuations int, sequence int, "updatedAt" timestamptz)
     where cases.id = changed.id`,
    [JSON.stringify(updates)],
  );
}
