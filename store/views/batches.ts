import type { Queries } from '../database/database.js';
import { batchNotFound } from '../refusal.js';
import { type Page, type Paging, pageOf, readPage } from './page.js';
import { type BatchItemView, type BatchView, itemStatuses } from './shapes.js';

const counts = itemStatuses.map((status) => `'${status}', count(*) filter (where status = '${status}')`);

const batchColumns = `
  id, action, status, total, caller ->> 'user' as "createdBy", created_at as "createdAt", ended_at as "endedAt",
  (select json_build_object(${counts.join(', ')}) from caseline.batch_items where batch_id = batches.id) as counts`;

export async function readBatch(db: Queries, id: string): Promise<BatchView> {
  const [batch] = await db.query<BatchView>(`select ${batchColumns} from caseline.batches where id = $1`, [id]);
  if (!batch) throw batchNotFound(id);
  return batch;
}

export function listBatches(db: Queries, filter: { status?: string } & Paging): Promise<Page<BatchView>> {
  const batches = { sql: 'caseline.batches where ($1::text is null or status = $1)', parameters: [filter.status] };
  return readPage(db, batchColumns, batches, 'newest first', filter);
}

export async function listBatchItems(
  db: Queries,
  batchId: string,
  filter: { status?: string } & Paging,
): Promise<Page<BatchItemView>> {
  const rows = await db.query<BatchItemView>(
    `select position, target_id as id, case_id as "caseId", status, code, detail from caseline.batch_items
     where batch_id = $1 and ($2::text is null or status = $2) and position > $3 order by position limit $4`,
    [batchId, filter.status, filter.cursor ?? 0, filter.limit + 1],
  );
  if (rows.length === 0) await readBatch(db, batchId);
  return pageOf(rows, filter, ({ position }) => String(position));
}
