import type { Logger } from 'pino';
import { Registry } from '../schemas/registry.js';
import type { Topology } from '../schemas/topics.js';
import { Database } from '../store/database/database.js';
import { pgliteDriver } from '../store/database/pglite.js';
import { postgresDriver } from '../store/database/postgres.js';
import { type KafkaClient, kafkaClient } from '../streams/kafka/client.js';
import { DataFolder, dataPathOf } from './data-folder.js';
import type { Lifetime } from './lifetime.js';
import type { Project } from './project.js';
import { projectTopology } from './project-topology.js';
import { demand, type Settings } from './settings/settings.js';
import { projectFor } from './tenant-project.js';

/** One namespace as this process reaches it. */
export interface Site {
  settings: Settings;
  project: Project;
  topology: Topology;
  log: Logger;
  db: Database;
  /** Absent when the relay runs in process. */
  brokered?: { kafka: KafkaClient; registry: Registry };
}

/** A namespace that has Kafka. */
export type BrokeredSite = Site & Required<Pick<Site, 'brokered'>>;

export const isBrokered = (site: Site): site is BrokeredSite => site.brokered !== undefined;

export const dataFolderOf = (settings: Settings, { folder }: Project): DataFolder =>
  new DataFolder(dataPathOf(settings, folder));

/** Connects to nothing yet. */
export async function openSite(
  settings: Settings,
  shared: Project,
  data: DataFolder,
  processLog: Logger,
): Promise<Site> {
  const { NAMESPACE, DATABASE_URL, DATABASE_POOL_SIZE } = settings;
  const project = projectFor(settings, shared);
  const topology = projectTopology(NAMESPACE, project);
  const isEmbedded = settings.RELAY === 'embedded';
  if (!isEmbedded) {
    demand(
      settings,
      ['DATABASE_URL', 'KAFKA_BROKERS', 'SCHEMA_REGISTRY_URL'],
      'Caseline needs these servers. To run without them, use "caseline dev".',
    );
  }
  const log = processLog.child({ namespace: NAMESPACE });
  const brokered = isEmbedded ? undefined : brokersOf(settings, log);
  const driver = DATABASE_URL
    ? postgresDriver(DATABASE_URL.href, DATABASE_POOL_SIZE)
    : await pgliteDriver(data.pathOf('embedded'));
  const db = new Database(driver, NAMESPACE);
  return { settings, project, topology, log, db, brokered };
}

/** One for each tenant, until the command ends. */
export async function openSites(
  tenants: Settings[],
  project: Project,
  data: DataFolder,
  log: Logger,
  { defer }: Pick<Lifetime, 'defer'>,
): Promise<Site[]> {
  const sites: Site[] = [];
  for (const settings of tenants) {
    const site = await openSite(settings, project, data, log);
    defer(() => site.db.close());
    sites.push(site);
  }
  return sites;
}

export function brokersOf(settings: Settings, log: Logger): NonNullable<Site['brokered']> {
  const { KAFKA_BROKERS: brokers, SCHEMA_REGISTRY_URL: url } = demand(
    settings,
    ['KAFKA_BROKERS', 'SCHEMA_REGISTRY_URL'],
    'this command needs the topics. "caseline dev --stack kafka" has them, and writes the settings to stack.env.',
  );
  const { KAFKA_CA_FILE: ca, KAFKA_CERT_FILE: cert, KAFKA_KEY_FILE: key, KAFKA_SASL_MECHANISM: mechanism } = settings;
  const { KAFKA_USERNAME = '', KAFKA_PASSWORD = '' } = settings;
  const { SCHEMA_REGISTRY_USERNAME: username, SCHEMA_REGISTRY_PASSWORD: password = '' } = settings;
  const tls = (settings.KAFKA_TLS ?? Boolean(ca || cert)) ? { ca, cert, key } : undefined;
  const sasl = mechanism && { mechanism, username: KAFKA_USERNAME, password: KAFKA_PASSWORD };
  return {
    kafka: kafkaClient({ brokers, tls, sasl, sessionTimeoutMs: settings.KAFKA_SESSION_TIMEOUT_MS }, log),
    registry: new Registry({ url, credentials: username === undefined ? undefined : { username, password } }),
  };
}
