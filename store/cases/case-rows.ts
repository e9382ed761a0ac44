import type { CaseState } from '../../engine/index.js';
import type { Lane } from '../../schemas/records.generated.js';
import type { Transaction } from '../database/database.js';

/** What every case type has alike. It is published with each event, unlike the dossier. */
export interface Metadata {
  title?: string;
  labels?: Record<string, string>;
}

export interface CaseRow extends CaseState {
  id: string;
  type: string;
  version: number;
  lane: Lane;
  businessKey: string | null;
  metadata: Metadata;
  pausedBy: string | null;
  /** How many `Continue` commands are on their way to it. */
  continuations: number;
  /** The number of the last history row and event. */
  sequence: number;
  createdAt: Date;
  updatedAt: Date;
}

export function lockCaseRows(tx: Transaction, ids: string[]): Promise<CaseRow[]> {
  return tx.query<CaseRow>(
    `select id, type, version, status, lane, business_key as "businessKey", metadata, dossier, process,
            paused_by as "pausedBy", continuations, sequence, created_at as "createdAt", updated_at as "updatedAt"
     from caseline.cases where id = any($1::uuid[])
     order by id -- One lock order, so overlapping batches wait here instead of deadlocking.
     for update`,
    [ids],
  );
}

export async function insertCaseRows(tx: Transaction, rows: CaseRow[]): Promise<void> {
  if (rows.length === 0) return;
  await tx.query(
    `insert into caseline.cases
       (id, type, version, status, lane, business_key, metadata, dossier, process, continuations, sequence,
        created_at, updated_at)
     select * from jsonb_to_recordset($1::jsonb) as added (
       id uuid, type text, version int, status text, lane text, "businessKey" text, metadata jsonb, dossier jsonb,
       process jsonb, continuations int, sequence int, "createdAt" timestamptz, "updatedAt" timestamptz)`,
    [JSON.stringify(rows)],
  );
}

/** A dossier that is left out stays as it is, which spares a large one from being stored again. */
export type CaseUpdate = Pick<
  CaseRow,
  'id' | 'status' | 'process' | 'pausedBy' | 'continuations' | 'sequence' | 'updatedAt'
> &
  Partial<Pick<CaseRow, 'dossier'>>;

export async function updateCaseRows(tx: Transaction, updates: CaseUpdate[]): Promise<void> {
  if (updates.length === 0) return;
  await tx.query(
    `update caseline.cases
     set status = changed.status, dossier = coalesce(changed.dossier, cases.dossier), process = changed.process,
         paused_by = changed."pausedBy", continuations = changed.continuations,
         sequence = changed.sequence, updated_at = changed."updatedAt"
     from jsonb_to_recordset($1::jsonb) as changed (
       id uuid, status text, dossier jsonb, process jsonb, "pausedBy" text, continuations int, sequence int,
       "updatedAt" timestamptz)
     where cases.id = changed.id`,
    [JSON.stringify(updates)],
  );
}
