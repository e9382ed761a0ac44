import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '../database/database.js';
import { slotStatements } from '../setup/relay-statements.js';

const patienceMs = 30_000;

/** The new slot has only what commits from now on. */
export async function remakeSlot(db: Database): Promise<void> {
  await dropSlot(db);
  for (const statement of slotStatements(db.namespace)) await db.query(statement);
}

/** PostgreSQL notices a reader's end only after a moment. */
async function dropSlot(db: Database): Promise<void> {
  const slot = 'pg_replication_slots where slot_name = $1 and database = current_database()';
  const deadline = Date.now() + patienceMs;
  for (;;) {
    const [reader] = await db.query<{ pid: number }>(`select active_pid as pid from ${slot} and active`, [
      db.namespace,
    ]);
    if (!reader) break;
    if (Date.now() > deadline) {
      throw new Error(`Replication slot ${db.namespace} is still in use. End PostgreSQL's process ${reader.pid}.`);
    }
    await sleep(100);
  }
  await db.query(`select pg_drop_replication_slot(slot_name) from ${slot}`, [db.namespace]);
}
