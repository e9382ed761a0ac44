import type { Transaction } from './database/database.js';

/** Returns the ids not seen before. Call it in the transaction that holds their effects, so a rollback forgets them. */
export async function admitToInbox(tx: Transaction, messageIds: string[]): Promise<Set<string>> {
  const rows = await tx.query<{ id: string }>(
    `insert into caseline.inbox (message_id)
     select id from unnest($1::uuid[]) as id
     order by id -- One lock order, so overlapping batches wait here instead of deadlocking.
     on conflict do nothing
     returning message_id as id`,
    [messageIds],
  );
  return new Set(rows.map((row) => row.id));
}
