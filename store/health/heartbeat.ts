import type { Queries } from '../database/database.js';
import { ageOf } from './counting.js';

const unconfirmed = (namespace: string): string =>
  `lsn between (select confirmed_flush_lsn from pg_replication_slots where slot_name = '${namespace}')
   and pg_current_wal_insert_lsn()`.replace(/\s+/g, ' ');

/** What Debezium runs each second. It must insert, because the publication carries only inserts. */
export function heartbeatQuery(namespace: string): string {
  const table = `"${namespace}".heartbeat`;
  return `delete from ${table} where (${unconfirmed(namespace)}) is not true; insert into ${table} default values`;
}

/**
 * For how long a heartbeat has waited for Kafka's acknowledgement to reach the slot, or none has been written. It grows
 * whether the connector is stuck, paused or frozen, in all of which its slot stays active. Nothing before the first.
 */
export async function heartbeatDelaySeconds(db: Queries, namespace: string): Promise<number | undefined> {
  const since = `coalesce(min(at) filter (where ${unconfirmed(namespace)}), max(at))`;
  const [row] = await db.query<{ seconds: number | null }>(`select ${ageOf(since)} as seconds from caseline.heartbeat`);
  return row?.seconds ?? undefined;
}
