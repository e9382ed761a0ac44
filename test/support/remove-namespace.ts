import { Connect } from '../../connectors/index.js';
import type { Database } from '../../store/database/database.js';
import { listsSchemaOf } from '../../store/lists/setup.js';
import { until } from './until.js';

/** Frees the slot too: PostgreSQL has few, and each one decodes all the WAL. */
export async function removeNamespace(db: Database, connectUrl: string | undefined): Promise<void> {
  const name = db.namespace;
  if (connectUrl) await new Connect(connectUrl).remove(name);
  const slots = 'from pg_replication_slots where slot_name = $1';
  await until(async () => (await db.query(`select ${slots} and active`, [name])).length === 0);
  await db.query(`select pg_drop_replication_slot(slot_name) ${slots}`, [name]);
  await db.query(`drop publication if exists ${name}`);
  await db.query(`drop schema if exists ${name}, "${listsSchemaOf(name)}" cascade`);
}
