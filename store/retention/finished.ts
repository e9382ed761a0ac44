import type { Database } from '../database/database.js';
import { inSlice, slicesOf } from '../database/slices.js';
import type { Store } from '../store.js';
import type { Pass } from './pruners.js';

// What requests and operators leave behind. It goes some time after it has ended, and nothing that is open ever does.

/** One MiB, which is a few thousand rows. */
const blocksAtOnce = 128;
const itemsAtOnce = 5000;
const cutoff = `now() - $3 * interval '1 ms'`;

/** Passes over locked rows, so that it can take no part in a deadlock. The next pass has them. */
async function* deleteWhere(db: Database, table: string, condition: string, keptMs: number, signal: AbortSignal): Pass {
  for await (const slice of slicesOf(db, table, signal, blocksAtOnce)) {
    await db.query(
      `delete from caseline.${table} where ctid = any(array(
         select ctid from caseline.${table} where ${inSlice} and ${condition} for update skip locked))`,
      [...slice, keptMs],
    );
    yield;
  }
}

export const pruneKeys = (db: Database, keptMs: number, signal: AbortSignal): Pass =>
  deleteWhere(db, 'idempotency_keys', `created_at < ${cutoff}`, keptMs, signal);

/** A message's row is what drops its repeats, so it stays for all its time to live, however soon it was delivered. */
export function pruneMessages(db: Database, keptMs: number, signal: AbortSignal): Pass {
  const isOver = `expires_at < ${cutoff} and status in ('delivered', 'expired', 'unmatched', 'discarded')`;
  const isHeld = `exists (select from caseline.holds
                          where holds.case_id in (messages.case_id, messages.from_case_id) and lifted_at is null)`;
  return deleteWhere(db, 'messages', `${isOver} and not ${isHeld}`, keptMs, signal);
}

/** A letter's row keeps a rewind from undoing an operator's decision. So it stays until its record would be too old. */
export function pruneLetters({ db, topology }: Store, keptMs: number, signal: AbortSignal): Pass {
  const isDecided = `status in ('replayed', 'discarded') and coalesce(changed_at, created_at) < ${cutoff}`;
  const cannotComeAgain = `(consumer_group <> '${topology.commands.group}'
    or caseline.first_id_at(created_at) < (select inbox_horizon from caseline.retention))`;
  const isHeld = `exists (select from caseline.holds where convert_to(case_id::text, 'UTF8') = key and lifted_at is null)`;
  return deleteWhere(db, 'dead_letters', `${isDecided} and ${cannotComeAgain} and not ${isHeld}`, keptMs, signal);
}

/** The scheduler finds what a pause has held up by the pause's row. */
export function prunePauses(db: Database, keptMs: number, signal: AbortSignal): Pass {
  const isNamed = 'exists (select from caseline.parked_commands where pause_id = pauses.id)';
  return deleteWhere(db, 'pauses', `resumed_at < ${cutoff} and not ${isNamed}`, keptMs, signal);
}

/** A cancelled batch may still have a command that waits, and will report to its item. */
export async function* pruneBatches(db: Database, keptMs: number): Pass {
  const ended = await db.query<{ id: string; total: number }>(
    `select id, total from caseline.batches
     where ended_at < now() - $1 * interval '1 ms'
       and not exists (select from caseline.batch_items where batch_id = batches.id and status = 'sent')`,
    [keptMs],
  );
  for (const { id, total } of ended) {
    for (let after = 0; after < total; after += itemsAtOnce) {
      await db.query('delete from caseline.batch_items where batch_id = $1 and position > $2 and position <= $3', [
        id,
        after,
        after + itemsAtOnce,
      ]);
      yield;
    }
    await db.query('delete from caseline.batches where id = $1', [id]);
  }
}
