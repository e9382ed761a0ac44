import type { Queries } from '../database/database.js';
import { batchNotFound } from '../refusal.js';
import type { Access } from '../rights/access.js';
import { caseInSight, hasNoType } from '../rights/sight.js';
import { type BatchItemView, type BatchView, itemStatuses } from '../shapes/batches.js';
import { type Page, type Paging, pageOf, readPage } from './page.js';

const counts = itemStatuses.map((status) => `'${status}', count(*) filter (where status = '${status}')`);

const batchColumns = `
  id, action, status, total, caller ->> 'user' as "createdBy", created_at as "createdAt", ended_at as "endedAt",
  (select json_build_object(${counts.join(', ')}) from caseline.batch_items where batch_id = batches.id) as counts`;

/** Whose batches the caller sees. Null is everybody's. */
const ownerFor = (access: Access): string | null =>
  access.has('operate') || !hasNoType(access.sight('monitor')) ? null : access.caller.user;

const isOwned = `($1::text is null or caller ->> 'user' = $1)`;

export async function readBatch(db: Queries, access: Access, id: string): Promise<BatchView> {
  const [batch] = await db.query<BatchView>(
    `select ${batchColumns} from caseline.batches where ${isOwned} and id = $2`,
    [ownerFor(access), id],
  );
  if (!batch) throw batchNotFound(id);
  return batch;
}

export function listBatches(
  db: Queries,
  access: Access,
  filter: { status?: string } & Paging,
): Promise<Page<BatchView>> {
  const batches = {
    sql: `caseline.batches where ${isOwned} and ($2::text is null or status = $2)`,
    parameters: [ownerFor(access), filter.status],
  };
  return readPage(db, batchColumns, batches, 'newest first', filter);
}

export async function listBatchItems(
  db: Queries,
  access: Access,
  batchId: string,
  filter: { status?: string } & Paging,
): Promise<Page<BatchItemView>> {
  const parameters = [ownerFor(access), batchId, filter.status, filter.cursor ?? 0, filter.limit + 1];
  const rows = await db.query<BatchItemView>(
    `select position, target_id as id, case_id as "caseId", status, code, detail from caseline.batch_items
     where batch_id = (select id from caseline.batches where ${isOwned} and id = $2)
       and ($3::text is null or status = $3) and position > $4
       and (case_id is null or ${caseInSight(access.sight(), 'case_id', parameters)})
     order by position limit $5`,
    parameters,
  );
  if (rows.length === 0) await readBatch(db, access, batchId);
  return pageOf(rows, filter, ({ position }) => String(position));
}
