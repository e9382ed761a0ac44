import { markHook } from '../../store/archiving/hook-mark.js';
import type { Queries } from '../../store/database/database.js';
import { listsStatements } from '../../store/lists/setup.js';
import { SchemaTable } from '../../store/relay/schema-table.js';
import { relayInForce } from '../../store/relay/state.js';
import { whileSoleSetup } from '../../store/setup/checks.js';
import { embeddedStatements } from '../../store/setup/relay-statements.js';
import { setupStatements } from '../../store/setup/statements.js';
import { ensureTopics } from '../../streams/kafka/topic-admin.js';
import { listsOf } from '../lists-database.js';
import { whenServersAnswer } from '../patience.js';
import { refuseLostSchemas } from '../recovery/schemas.js';
import type { Site } from '../site.js';
import { replicationOf, topicPlans } from './plan.js';
import { runAll, type Steps, useDebezium, usePoller } from './relays.js';

const patienceMs = 60_000;

/** Makes what the namespace lacks. Every step is safe to repeat, so after an outage it simply begins again. */
export async function setUp(site: Site, stopping: AbortSignal): Promise<void> {
  const loop = { log: site.log, signal: AbortSignal.any([stopping, AbortSignal.timeout(patienceMs)]) };
  const steps = site.brokered ? forKafka(site, site.brokered, stopping) : forEmbedded(site);
  await whenServersAnswer(loop, () => whileSoleSetup(site.db, steps));
  const lists = listsOf(site);
  const urlSetting = site.settings.LISTS_DATABASE_URL && 'CASELINE_LISTS_DATABASE_URL';
  await whenServersAnswer(loop, () => whileSoleSetup(lists, forLists(site, lists.namespace)), urlSetting);
  await markHook(site.db, site.project.config.beforeArchive);
}

function forKafka(site: Site, { kafka, registry }: NonNullable<Site['brokered']>, stopping: AbortSignal): Steps {
  const { settings, topology, log } = site;

  return async (session) => {
    const relay = settings.RELAY ?? ((await isPolled(session, settings.NAMESPACE)) ? 'poller' : 'debezium');
    const useRelay = relay === 'poller' ? usePoller(site, stopping) : useDebezium(site, kafka, stopping);
    const plans = topicPlans({ ...settings, RELAY: relay }, topology);
    // Topics come first: once the SQL has listed one, any process may put rows for it in the outbox.
    for (const remark of await ensureTopics(kafka, plans, replicationOf(settings))) log.warn(remark);
    await runAll(session, setupStatements(settings.NAMESPACE, topology, relay));
    await refuseLostSchemas({ ...site, brokered: { kafka, registry } });
    for (const topic of topology.topics) await registry.register(topic);
    await useRelay(session);
  };
}

/** A setting that is forgotten must not switch the relay. */
async function isPolled(session: Queries, namespace: string): Promise<boolean> {
  const tables = await session.query(`select from pg_tables where schemaname = $1 and tablename = 'relay'`, [
    namespace,
  ]);
  return tables.length > 0 && (await relayInForce(session)) === 'poller';
}

function forLists({ settings }: Site, schema: string): Steps {
  return (session) => runAll(session, listsStatements(schema, settings.LISTS_INDEXED_LABELS));
}

function forEmbedded({ settings, topology }: Site): Steps {
  return async (session) => {
    await runAll(session, [...setupStatements(settings.NAMESPACE, topology, 'embedded'), ...embeddedStatements]);
    for (const topic of topology.topics) await new SchemaTable(session).register(topic);
  };
}
