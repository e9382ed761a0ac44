import type { Database } from '../database/database.js';
import { timeOfId } from '../ids.js';
import { oldestOwed } from '../relay/owed.js';
import { type RelayState, relayState } from '../relay/state.js';
import { countLimit, countOf } from './counting.js';
import { heartbeatDelaySeconds } from './heartbeat.js';

export interface RelayFacts extends Omit<RelayState, 'relay'> {
  name: RelayState['relay'];
  /** How far it is behind. Under Debezium this includes the time for which Connect keeps its offsets to itself. */
  delaySeconds?: number;
}

/** By default Connect stores its offsets once a minute, and the slot learns of them only then. */
const debeziumStuckAfterSeconds = 150;

/** Cheap enough for every probe. */
export async function relayFacts(db: Database): Promise<RelayFacts> {
  const { relay: name, ...state } = await relayState(db);
  if (name === 'embedded') return { name, ...state };
  if (name === 'poller') return { name, ...state, delaySeconds: await pollerDelaySeconds(db) };

  const delaySeconds = await heartbeatDelaySeconds(db, db.namespace);
  const stuck =
    delaySeconds !== undefined && delaySeconds > debeziumStuckAfterSeconds
      ? `Debezium holds its slot, but is stuck or over ${debeziumStuckAfterSeconds} seconds behind. See Kafka Connect's log.`
      : undefined;
  return { name, ...state, trouble: state.trouble ?? stuck, delaySeconds };
}

async function pollerDelaySeconds(db: Database): Promise<number> {
  const [oldest] = await db.query<{ id: string; now: Date }>(
    `select id, clock_timestamp() as now from caseline.relay, lateral (${oldestOwed}) as oldest`,
  );
  return oldest ? Math.max(0, oldest.now.getTime() - timeOfId(oldest.id).getTime()) / 1000 : 0;
}

const owedRows = `caseline.relay, unnest(relay.owed) as range, lateral (
  select from caseline.outbox where seq >= lower(range) and seq < coalesce(upper(range), 9223372036854775807)
  order by seq limit ${countLimit}) as owed`;

/** The rows that the poller has yet to send. */
export async function pollerBacklog(db: Database): Promise<number> {
  const [row] = await db.query<{ rows: number }>(`select ${countOf(owedRows)} as rows`);
  return row?.rows ?? 0;
}

/** With the relay in process, a record waits in the outbox until its consumer is done with it. */
export async function waitingByTopic(db: Database, topics: string[]): Promise<Map<string, number>> {
  const rows = await db.query<{ name: string; waiting: number }>(
    `select name, ${countOf('caseline.outbox where topic = name')} as waiting from unnest($1::text[]) as name`,
    [topics],
  );
  return new Map(rows.map(({ name, waiting }) => [name, waiting]));
}
