import type { Fault } from '../schemas/codec.js';
import type { Transaction } from './database/database.js';

// The inbox forgets by the time in an id (see `idAt`), and its horizon is the latest id that it has forgotten.

export interface Admission {
  unseen: Set<string>;
  /** Not in the inbox, but they may have been. They are left out of it. */
  tooOld: Set<string>;
}

/**
 * Call it in the transaction that holds the messages' effects, so a rollback forgets them.
 * The ids that are `vouched` for count as unseen however old they are, unless the inbox has them.
 */
export async function admitToInbox(
  tx: Transaction,
  messageIds: string[],
  vouched: ReadonlySet<string>,
): Promise<Admission> {
  const [rows, [retention]] = await Promise.all([
    tx.query<{ id: string }>(
      `insert into caseline.inbox (message_id)
       select id from unnest($1::uuid[]) as id
       order by id -- One lock order, so overlapping batches wait here instead of deadlocking.
       on conflict do nothing
       returning message_id as id`,
      [messageIds],
    ),
    // A statement of its own, so that it sees a pruning for which the first has waited.
    tx.query<{ horizon: string | null }>('select inbox_horizon as horizon from caseline.retention'),
  ]);
  const admission: Admission = { unseen: new Set(), tooOld: new Set() };
  const horizon = retention?.horizon ?? '';
  for (const { id } of rows) admission[id > horizon || vouched.has(id) ? 'unseen' : 'tooOld'].add(id);
  if (admission.tooOld.size > 0) {
    await tx.query('delete from caseline.inbox where message_id = any($1::uuid[])', [[...admission.tooOld]]);
  }
  return admission;
}

export const tooOldForInbox: Fault = {
  code: 'TOO_OLD',
  fault:
    'It is older than what the inbox remembers, so it may have been applied before. ' +
    'Look at the history of its case, and replay it only if it is missing there.',
};

/** SQL for whether a command has reached its case. The horizon passes only those that the processor has read. */
export const hasArrived = (commandId: string): string =>
  `(exists (select from caseline.inbox where inbox.message_id = ${commandId} offset 0)
    or (${commandId} <= (select inbox_horizon from caseline.retention)) is true)`;
