import { commandToSend } from '../cases/outgoing.js';
import type { Transaction } from '../database/database.js';
import { idAt } from '../ids.js';
import { hasArrived } from '../inbox.js';
import { addToOutbox } from '../outbox.js';
import { hasBulkWork, longestWait, pageSizeFor } from '../pacing.js';
import { isKeyValid } from '../rights/api-keys.js';
import type { Store } from '../store.js';
import { type BatchActionName, type BatchOrder, batchActionOf } from './batch-actions.js';
import { endBatch } from './batches.js';

interface BatchRow extends BatchOrder {
  id: string;
  action: BatchActionName;
  total: number;
  pageEnd: number;
}

/** One that has sent nothing for a while waits for a person or a repair, and need not be watched closely. */
export function findRunningBatches({ db }: Store): Promise<{ id: string; isLively: boolean }[]> {
  return db.query(
    `select id, page_sent_at > now() - interval '5 seconds' as "isLively" from caseline.batches
     where status = 'running' order by id`,
  );
}

/**
 * Sends a batch's next page, once the last one has drained: its commands have reached their cases, and the tasks that
 * followed have reached workers.
 */
export async function advanceBatch(store: Store, id: string): Promise<void> {
  const sent = await store.db.transaction(async (tx) => {
    const [batch] = await tx.query<BatchRow>(
      `select id, action, dossier, caller, migration, total, page_end as "pageEnd" from caseline.batches
       where id = $1 and status = 'running' for update skip locked`,
      [id],
    );
    if (!batch || !(await hasDrained(tx, id))) return false;
    // A key that is revoked or has expired does no more work, not even what it ordered before.
    const { keyId } = batch.caller;
    if (batch.pageEnd >= batch.total) await completeIfDone(tx, id);
    else if (keyId && !(await isKeyValid(tx, keyId))) await endBatch(tx, id, 'cancelled');
    else await sendPage(store, tx, batch);
    return batch.pageEnd < batch.total;
  });
  if (sent) store.hints.emit('sent');
}

async function hasDrained(tx: Transaction, id: string): Promise<boolean> {
  const busy = await tx.query(
    `select from caseline.batches, lateral (
       select * from caseline.batch_items where batch_id = batches.id and position > page_start and position <= page_end
       offset 0 -- The page must be read through its index, whatever the statistics of a young table say.
     ) as item
     where batches.id = $1 and page_sent_at > now() - interval '${longestWait}' and (
       item.status = 'sent' and not ${hasArrived('command_id')}
       or page_end < total and ${hasBulkWork('item.case_id')})
     limit 1`,
    [id],
  );
  return busy.length === 0;
}

async function sendPage(store: Store, tx: Transaction, batch: BatchRow): Promise<void> {
  const size = pageSizeFor(store.policy, { ...batch.migration?.mapping, ...batch.dossier });
  const { id: batchId, pageEnd: after } = batch;
  const items = await tx.query<{ position: number; targetId: string; caseId: string; commandId: string }>(
    `update caseline.batch_items set status = 'sent', command_id = ($4::uuid[])[position - $2]
     where batch_id = $1 and position > $2 and position <= $3 and status = 'pending'
     returning position, target_id as "targetId", case_id as "caseId", command_id as "commandId"`,
    [batchId, after, after + size, Array.from({ length: size }, () => idAt(tx.now))],
  );
  const outgoing = items.map(({ position, targetId, caseId, commandId }) => {
    const action = batchActionOf(batch.action).commandFor(targetId, { batchId, position }, batch);
    return commandToSend(store, { id: commandId, caseId, actor: batch.caller.user, lane: 'bulk', action }, tx.now);
  });
  await Promise.all([
    addToOutbox(tx, outgoing),
    tx.query('update caseline.batches set page_start = $2, page_end = $3, page_sent_at = now() where id = $1', [
      batchId,
      after,
      after + size,
    ]),
  ]);
}

/** An item whose command is parked keeps its batch running. */
async function completeIfDone(tx: Transaction, id: string): Promise<void> {
  const sent = await tx.query(`select from caseline.batch_items where batch_id = $1 and status = 'sent' limit 1`, [id]);
  if (sent.length === 0) await endBatch(tx, id, 'completed');
}
