import type { Database, Queries } from '../database/database.js';
import { oldestOwed } from './owed.js';
import { slotIsLost } from './publication.js';

export type Relay = 'debezium' | 'poller' | 'embedded';

export interface Slot {
  state: 'missing' | 'lost' | 'idle' | 'streaming';
  retainedBytes: number;
}

/** Only `caseline recover` mends such a slot. */
export const needsRemaking = (slot: Slot | undefined): boolean => slot?.state === 'missing' || slot?.state === 'lost';

export interface RelayState {
  relay: Relay;
  /** Why rows are not reaching Kafka, and the fix. */
  trouble?: string;
  /** Always there under Debezium. Under the poller, only while a switch has not been finished. */
  slot?: Slot;
}

/** Longer than it takes to replace a sender that has died. */
const stalledAfter = '15 seconds';

const slotTroubles: Record<Slot['state'], string | undefined> = {
  missing: 'Debezium is not relaying: its replication slot is missing. Run "caseline recover".',
  lost: 'Debezium is not relaying: its replication slot is lost. Run "caseline recover".',
  idle: 'Debezium is not relaying: its replication slot is idle. See that Kafka Connect and the connector run.',
  streaming: undefined,
};

/** The relay in force, whatever this process's setting says, and how it fares. */
export async function relayState(db: Pick<Database, 'namespace' | 'query'>): Promise<RelayState> {
  const relay = await relayInForce(db);
  if (!relay) throw new Error(`Namespace "${db.namespace}" has no relay. Run "caseline setup".`);
  if (relay === 'embedded') return { relay };
  const slot = await slotOf(db, db.namespace);
  if (relay === 'debezium') return { relay, slot, trouble: slotTroubles[slot.state] };
  return { relay, slot: slot.state === 'missing' ? undefined : slot, trouble: await pollerTrouble(db) };
}

/** Nothing until the first `setup` has chosen one. */
export async function relayInForce(db: Queries): Promise<Relay | undefined> {
  const [row] = await db.query<{ name: Relay }>('select name from caseline.relay');
  return row?.name;
}

export async function slotOf(db: Queries, namespace: string): Promise<Slot> {
  const [slot] = await db.query<Slot>(
    `select case when ${slotIsLost(namespace)} then 'lost' when active then 'streaming' else 'idle' end as state,
            coalesce(pg_current_wal_lsn() - restart_lsn, 0)::float8 as "retainedBytes"
     from pg_replication_slots where slot_name = $1 and database = current_database()`,
    [namespace],
  );
  return slot ?? { state: 'missing', retainedBytes: 0 };
}

/** A long backlog that moves is no trouble, nor is a fresh row after a quiet hour. */
async function pollerTrouble(db: Queries): Promise<string | undefined> {
  const [stalled] = await db.query<{ failure: string | null }>(
    `select failure from caseline.relay, lateral (${oldestOwed}) as oldest
     where greatest(sent_at, caseline.time_of_id(id)) < now() - $1::interval`,
    [stalledAfter],
  );
  if (!stalled) return undefined;
  return `The poller is not relaying: ${stalled.failure ?? 'no process is sending. Start "caseline serve".'}`;
}
