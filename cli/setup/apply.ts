import { Connect } from '../../connectors/index.js';
import { markHook } from '../../store/archiving/hook-mark.js';
import type { Queries } from '../../store/database/database.js';
import { listsStatements } from '../../store/lists/setup.js';
import { SchemaTable } from '../../store/schema-table.js';
import { whileSoleSetup } from '../../store/setup/checks.js';
import { setupStatements } from '../../store/setup/statements.js';
import { ensureTopics } from '../../streams/kafka/topic-admin.js';
import { listsOf } from '../lists-database.js';
import { whenServersAnswer } from '../patience.js';
import { demand } from '../settings/settings.js';
import type { Site } from '../site.js';
import { connectorPlan, topicPlans } from './plan.js';

const patienceMs = 60_000;

/** Makes what the namespace lacks. Every step is safe to repeat, so after an outage it simply begins again. */
export async function setUp(site: Site, stopping: AbortSignal): Promise<void> {
  const loop = { log: site.log, signal: AbortSignal.any([stopping, AbortSignal.timeout(patienceMs)]) };
  const steps = site.brokered ? forDebezium(site, site.brokered) : forEmbedded(site);
  await whenServersAnswer(loop, () => whileSoleSetup(site.db, steps));
  const lists = listsOf(site);
  const urlSetting = site.settings.LISTS_DATABASE_URL && 'CASELINE_LISTS_DATABASE_URL';
  await whenServersAnswer(loop, () => whileSoleSetup(lists, forLists(site, lists.namespace)), urlSetting);
  await markHook(site.db, site.project.config.beforeArchive);
}

type Steps = (session: Queries) => Promise<void>;

function forDebezium({ settings, topology, log }: Site, { kafka, registry }: NonNullable<Site['brokered']>): Steps {
  const { NAMESPACE, CONNECT_URL, DATABASE_URL } = demand(
    settings,
    ['NAMESPACE', 'CONNECT_URL', 'DATABASE_URL'],
    'setup installs the connector there. If Caseline may not, use "caseline setup --print".',
  );
  const replication = { factor: settings.REPLICATION_FACTOR, minInSync: settings.MIN_INSYNC_REPLICAS };
  const connector = connectorPlan(settings, settings.CONNECT_DATABASE_URL ?? DATABASE_URL);

  return async (session) => {
    // Topics come first: once the SQL has listed one, any process may put rows for it in the outbox.
    for (const remark of await ensureTopics(kafka, topicPlans(settings, topology), replication)) log.warn(remark);
    for (const topic of topology.topics) await registry.register(topic);
    for (const statement of setupStatements(NAMESPACE, topology, 'debezium')) await session.query(statement);
    await new Connect(CONNECT_URL).install(NAMESPACE, connector);
  };
}

function forLists({ settings }: Site, schema: string): Steps {
  return async (session) => {
    for (const statement of listsStatements(schema, settings.LISTS_INDEXED_LABELS)) await session.query(statement);
  };
}

function forEmbedded({ settings, topology }: Site): Steps {
  return async (session) => {
    for (const statement of setupStatements(settings.NAMESPACE, topology, 'embedded')) await session.query(statement);
    for (const topic of topology.topics) await new SchemaTable(session).register(topic);
  };
}
