import { DEFAULT_ATTEMPTS, DEFAULT_LIMITS } from '../../engine/defaults.js';
import { DAY_MS } from '../../engine/time/duration.js';
import {
  addressRange,
  fileContents,
  flag,
  hostsAndPorts,
  httpUrl,
  httpUrlWithoutPassword,
  integer,
  issuerUrl,
  listOf,
  matching,
  oneOf,
  periodMs,
  periodMsOrForever,
  postgresUrl,
  type Reader,
  retention,
  roleGrant,
  text,
} from './readers.js';

export interface Setting<Value> {
  read: Reader<Value>;
  default: Value;
}

const optional = <Value>(read: Reader<Value>): Setting<Value | undefined> => ({ read, default: undefined });
const setting = <Value>(read: Reader<Value>, value: NoInfer<Value>): Setting<Value> => ({ read, default: value });

const token = matching(/^[!-~]+$/, 'printable ASCII without spaces');
// PostgreSQL allows no more in the name of a replication slot.
const namespace = matching(
  /^(?!pg_)[a-z][a-z0-9_]{0,62}$/,
  'up to 63 lowercase letters, digits and underscores, beginning with a letter and not with pg_',
);
const [KiB, MiB] = [1024, 1024 * 1024];

/** Every `CASELINE_*` variable, by the rest of its name. docs/reference/settings.md explains them, and a test keeps it whole. */
export const table = {
  NAMESPACE: setting(namespace, 'caseline'),
  TENANTS: optional(listOf(namespace)),
  RELAY: optional(oneOf('debezium', 'poller', 'embedded')),
  DATA_DIR: optional(text),
  LOG_LEVEL: optional(oneOf('debug', 'info', 'warn', 'error')),

  HOST: setting(text, '127.0.0.1'),
  PORT: optional(integer(0, 65_535)),
  TRUSTED_PROXIES: optional(listOf(addressRange)),
  ADMIN_TOKEN: optional(token),
  METRICS_TOKEN: optional(token),
  TOKEN: optional(token),
  URL: optional(httpUrlWithoutPassword),

  OIDC_ISSUER: optional(issuerUrl),
  OIDC_AUDIENCE: optional(listOf(text)),
  OIDC_USER_CLAIM: setting(text, 'sub'),
  OIDC_GROUPS_CLAIMS: setting(listOf(text), ['groups']),
  OIDC_ROLES_CLAIMS: setting(listOf(text), ['roles']),
  OIDC_ROLES: optional(listOf(roleGrant)),
  OIDC_TENANT_CLAIM: optional(text),
  OIDC_TENANT: optional(text),
  OIDC_CLIENT_ID: optional(text),
  OIDC_SCOPE: setting(text, 'openid'),
  OIDC_PARAMETERS: optional(text),

  DATABASE_URL: optional(postgresUrl),
  DATABASE_POOL_SIZE: setting(integer(2, 1000), 10),
  LISTS_DATABASE_URL: optional(postgresUrl),
  LISTS_INDEXED_LABELS: optional(listOf(matching(/^[\p{L}\p{N}_.-]+$/u, 'a list of labels such as amount,district'))),

  KAFKA_BROKERS: optional(hostsAndPorts),
  KAFKA_TLS: optional(flag),
  KAFKA_CA_FILE: optional(fileContents),
  KAFKA_CERT_FILE: optional(fileContents),
  KAFKA_KEY_FILE: optional(fileContents),
  KAFKA_SASL_MECHANISM: optional(oneOf('plain', 'scram-sha-256', 'scram-sha-512')),
  KAFKA_USERNAME: optional(text),
  KAFKA_PASSWORD: optional(text),
  KAFKA_SESSION_TIMEOUT_MS: setting(integer(1000), 6000),
  PARTITIONS: setting(integer(1, 10_000), 8),
  REPLICATION_FACTOR: optional(integer(1, 100)),
  MIN_INSYNC_REPLICAS: optional(integer(1, 100)),

  SCHEMA_REGISTRY_URL: optional(httpUrlWithoutPassword),
  SCHEMA_REGISTRY_USERNAME: optional(text),
  SCHEMA_REGISTRY_PASSWORD: optional(text),

  CONNECT_URL: optional(httpUrl),
  CONNECT_DATABASE_URL: optional(postgresUrl),
  CONNECT_POLL_INTERVAL_MS: setting(integer(1, 10_000), 10),
  POLLER_SWEEP_MS: setting(integer(10, 3_600_000), 1000),

  WORKER_CONCURRENCY: setting(integer(1, 100_000), 200),
  WORKER_SHORTCUT_MS: setting(integer(0), 1000),
  WORKER_LEASE_MS: setting(integer(500), 8000),
  WORKER_DRAIN_MS: setting(integer(0), 30_000),
  TASK_ATTEMPTS: setting(integer(1), DEFAULT_ATTEMPTS),
  TASK_RETRY_DELAY_MS: setting(integer(1), 1000),
  TASK_TIMEOUT_MS: setting(integer(1), 15 * 60_000),
  USER_LEASE_MS: setting(integer(500), 15 * 60_000),
  BATCH_PAGE_SIZE: setting(integer(1, 10_000), 20),

  ARCHIVE_AFTER: optional(retention),
  ARCHIVE_HOOK_TIMEOUT_MS: setting(integer(1, 60 * 60_000), 60_000),
  AUDIT_STORE: optional(flag),

  TOPIC_RETENTION: setting(periodMs, 7 * DAY_MS),
  EVENT_RETENTION: optional(periodMsOrForever),
  OUTBOX_RETENTION: setting(periodMs, DAY_MS),
  INBOX_RETENTION: optional(periodMs),
  REQUEST_RETENTION: setting(periodMs, 30 * DAY_MS),
  AUDIT_RETENTION: setting(periodMs, 365 * DAY_MS),
  DELETE_AFTER: optional(periodMs),

  MAX_MODEL_BYTES: setting(integer(KiB, 64 * MiB), DEFAULT_LIMITS.modelBytes),
  // A task's result travels in one outbox row, and Kafka takes no more than 900 KiB of that.
  MAX_DOSSIER_BYTES: setting(integer(KiB, 800 * KiB), DEFAULT_LIMITS.dossierBytes),
  MAX_DOSSIER_DEPTH: setting(integer(1, 1000), DEFAULT_LIMITS.dossierDepth),
  MAX_STEPS: setting(integer(1), DEFAULT_LIMITS.stepsPerTransaction),
  MAX_LOOP_ITEMS: setting(integer(1, 1_000_000), DEFAULT_LIMITS.loopItems),
  MAX_CALL_DEPTH: setting(integer(1, 1000), DEFAULT_LIMITS.callDepth),
  MAX_BATCH_ITEMS: setting(integer(1), 1_000_000),
  MAX_BACKLOG: setting(integer(1), 100_000),

  // cli/stack/ reads these itself.
  PG_BIN: optional(text),
  CACHE_DIR: optional(text),
};
