import { readFileSync } from 'node:fs';
import { heartbeatQuery } from '../store/health/heartbeat.js';

export type ConnectorConfig = Record<string, string>;

export interface ConnectorOptions {
  /** Names the connector, its slot, its publication and the PostgreSQL schema. */
  namespace: string;
  /** The database as Connect reaches it. `sslRootCert` is a path on Connect's machine. */
  database: {
    host: string;
    port: number;
    user: string;
    password?: string;
    name: string;
    sslMode?: string;
    sslRootCert?: string;
  };
  /** Debezium sleeps this long when idle, up to twice for one row: lower is quicker and costs more CPU. */
  pollIntervalMs: number;
}

const common: ConnectorConfig = JSON.parse(readFileSync(new URL('./outbox-connector.json', import.meta.url), 'utf8'));

/** The Debezium connector that relays one namespace's outbox. Its slot and publication must exist already. */
export function connectorConfig({ namespace, database, pollIntervalMs }: ConnectorOptions): ConnectorConfig {
  return {
    ...common,
    'database.hostname': database.host,
    'database.port': String(database.port),
    'database.user': database.user,
    'database.dbname': database.name,
    ...(database.password && { 'database.password': database.password }),
    ...(database.sslMode && { 'database.sslmode': database.sslMode }),
    ...(database.sslRootCert && { 'database.sslrootcert': database.sslRootCert }),
    'database.initial.statements': refuseWithoutSlot(namespace),
    'topic.prefix': namespace,
    'slot.name': namespace,
    'publication.name': namespace,
    'table.include.list': `${namespace}\\.outbox`,
    // Keeps the slot moving while the outbox is quiet. It must insert, because the publication carries only inserts.
    'heartbeat.action.query': heartbeatQuery(namespace),
    'poll.interval.ms': String(pollIntervalMs),
  };
}

/**
 * Debezium makes a slot where it finds none, and that slot skips what was committed before it. It has no setting against
 * that, but runs this on each connection. It reads `;;` as a semicolon.
 */
function refuseWithoutSlot(namespace: string): string {
  const slot = `select from pg_replication_slots where slot_name = '${namespace}'`;
  const refusal = `Replication slot ${namespace} is gone. Run "caseline recover".`;
  return `do $$ begin if not exists (${slot}) then raise exception '${refusal}';; end if;; end $$`;
}

/** Create it before the connector: a missing topic blocks the whole relay. */
export function heartbeatTopic(namespace: string): string {
  return `__debezium-heartbeat.${namespace}`;
}
