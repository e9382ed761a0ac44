import type { Queries } from '../database/database.js';
import { newId } from '../ids.js';
import { Refusal } from '../refusal.js';
import type { Request } from '../requests.js';
import type { Access } from '../rights/access.js';
import { hasNoType } from '../rights/sight.js';
import { targetKinds } from '../rights/targets.js';
import { forecastCases, mostTried } from '../running-cases/forecasts.js';
import type { BatchView } from '../shapes/batches.js';
import type { BatchForecast } from '../shapes/forecasts.js';
import { checkSize } from '../storable.js';
import type { Store } from '../store.js';
import { readBatch } from '../views/batches.js';
import type { Selection } from '../views/page.js';
import {
  type BatchActionName,
  type BatchFilter,
  type BatchOrder,
  batchActionOf,
  migrationIn,
} from './batch-actions.js';

export interface NewBatch extends Omit<BatchOrder, 'caller'> {
  access: Access;
  action: BatchActionName;
  targets: { filter: BatchFilter } | { ids: string[] };
}

/** Selects `target_id` and `case_id`. An id that names nothing on which the caller has the right has no case. */
function targetsOf({ action, targets, access, migration }: NewBatch): Selection {
  const { kind, right, select } = batchActionOf(action);
  const { table, caseColumn, within } = targetKinds[kind];
  if (hasNoType(access.sight(right))) throw access.refusal(right, `for a batch to ${action}`);
  if ('ids' in targets) {
    const parameters = [[...new Set(targets.ids)]];
    return {
      sql: `select given.id as target_id,
                   (select ${caseColumn} from ${table} where id = given.id and ${within(access, right, parameters)}) as case_id
            from unnest($1::uuid[]) as given (id)`,
      parameters,
    };
  }
  const { sql, parameters } = select(targets.filter, access, { migration });
  return { sql: `select id as target_id, ${caseColumn} as case_id from ${sql}`, parameters };
}

/** What the batch would come to now. A migration is tried on each case. */
export async function forecastBatch(store: Store, batch: NewBatch): Promise<BatchForecast> {
  const count = await countTargets(store.db, batch);
  if (!batch.migration) return { count };
  const { sql, parameters } = targetsOf(batch);
  const rows = await store.db.query<{ id: string }>(
    `select case_id as id from (${sql}) as targets where case_id is not null order by 1 limit ${mostTried}`,
    parameters,
  );
  const ids = rows.map(({ id }) => id);
  return { count, ...(await forecastCases(store, ids, migrationIn(batch))) };
}

async function countTargets(db: Queries, batch: NewBatch): Promise<number> {
  const { sql, parameters } = targetsOf(batch);
  const [row] = await db.query<{ count: number }>(`select count(*)::int from (${sql}) as targets`, parameters);
  return row?.count ?? 0;
}

/** Its items are fixed here, so what comes to match the filter later is left alone. */
export function createBatch(batch: NewBatch): Request<BatchView> {
  return {
    apart: 'slow',
    async perform({ store: { policy }, tx }) {
      checkSize(batch.dossier, 'The dossier', policy.limits);
      if ((await countTargets(tx, batch)) > policy.limits.batchItems) throw tooLarge(policy.limits.batchItems);
      const id = newId();
      const { sql, parameters } = targetsOf(batch);
      const own = [
        id,
        targetKinds[batchActionOf(batch.action).kind].notFound(id).code,
        batch.action,
        JSON.stringify(batch.dossier),
        JSON.stringify(batch.access.caller),
        batch.migration ? JSON.stringify(batch.migration) : null,
      ];
      const [batchId, notFound, action, dossier, caller, migration] = own.map(
        (_, index) => `$${parameters.length + index + 1}`,
      );
      await tx.query(
        `with items as (
           insert into caseline.batch_items (batch_id, position, target_id, case_id, status, code)
           select ${batchId}::uuid, row_number() over (order by target_id), target_id, case_id,
                  case when case_id is null then 'refused' else 'pending' end,
                  case when case_id is null then ${notFound} end
           from (${sql}) as targets returning 1
         )
         insert into caseline.batches (id, action, dossier, caller, migration, status, total, page_sent_at, created_at)
         select ${batchId}, ${action}, ${dossier}::jsonb, ${caller}::jsonb, ${migration}::jsonb, 'running', count(*), now(), now()
         from items`,
        [...parameters, ...own],
      );
      return readBatch(tx, batch.access, id);
    },
  };
}

/** Pauses, resumes or cancels. The items that were sent still run. */
export function steerBatch(access: Access, id: string, status: 'running' | 'paused' | 'cancelled'): Request<BatchView> {
  return {
    apart: 'slow',
    async perform({ tx }) {
      const { createdBy } = await readBatch(tx, access, id);
      if (createdBy !== access.caller.user && !access.has('operate')) {
        throw new Refusal('NOT_ALLOWED', `Batch ${id} belongs to ${createdBy}.`, 'Ask them, or an operator.');
      }
      if (status === 'cancelled') await endBatch(tx, id, status);
      else await tx.query('update caseline.batches set status = $2 where id = $1 and ended_at is null', [id, status]);
      const batch = await readBatch(tx, access, id);
      if (batch.status === status) return batch;
      throw new Refusal('BATCH_ENDED', `Batch ${id} is ${batch.status}.`, 'Start a new batch for what is left.');
    },
  };
}

/** Its data goes, since no erasure of a case would find it here. */
export async function endBatch(db: Queries, id: string, status: 'completed' | 'cancelled'): Promise<void> {
  await db.query(
    `update caseline.batches set status = $2, ended_at = now(), dossier = '{}' where id = $1 and ended_at is null`,
    [id, status],
  );
}

const tooLarge = (limit: number): Refusal =>
  new Refusal(
    'BATCH_TOO_LARGE',
    `The batch has over ${limit} items.`,
    'Narrow the filter, or raise CASELINE_MAX_BATCH_ITEMS.',
  );
