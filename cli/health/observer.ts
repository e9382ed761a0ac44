import { Connect } from '../../connectors/index.js';
import type { Database } from '../../store/database/database.js';
import { impatientDriver } from '../../store/health/impatient-driver.js';
import { pollerBacklog, relayFacts, waitingByTopic } from '../../store/health/relay.js';
import { serverFacts } from '../../store/health/server.js';
import { tableSizes } from '../../store/health/sizes.js';
import { workFacts } from '../../store/health/work.js';
import { listsSchemaOf, missingListsSetup } from '../../store/lists/setup.js';
import { recoveryState } from '../../store/recovery/state.js';
import { retentionState } from '../../store/retention/state.js';
import { missingSetup } from '../../store/setup/checks.js';
import { lanesOf } from '../../streams/feed.js';
import { surveyKafka } from '../../streams/kafka/survey.js';
import { outboxReadersOf, topicsOf, upstreamReadersOf } from '../consumer-groups.js';
import { diagnose } from '../recovery/diagnose.js';
import type { Site } from '../site.js';
import type { Facts, Sights } from './facts.js';
import { type Sight, sharedLook } from './looks.js';

/** Kubernetes gives a probe 5 seconds, and Prometheus gives a scrape 10. */
const limitsMs = { probeMs: 4000, scrapeMs: 5000, doctorMs: 30_000 };
/** PGlite has one connection, for which a look must queue. It can be busy, but never out of reach. */
const embeddedLimitsMs = { probeMs: 60_000, scrapeMs: 60_000, doctorMs: 60_000 };

/** Each depth takes in those before it. */
const looksAt = {
  process: ['database'],
  readiness: ['database', 'kafka', 'connect'],
  status: ['database', 'kafka', 'connect', 'queues', 'work', 'registry', 'lists'],
  doctor: ['database', 'kafka', 'connect', 'queues', 'work', 'registry', 'lists', 'server', 'damage'],
} satisfies Record<string, (keyof Facts)[]>;

export type Depth = keyof typeof looksAt;

/** Looks at one namespace from outside, in a bounded time. It changes nothing, and needs no running role. */
export type Observer = (depth: Depth) => Promise<Sights>;

type Looks = { [Name in keyof Facts]?: () => Promise<Sight<Facts[Name]> | undefined> };

export function observerOf(site: Site): Observer {
  const looks = looksOf(site);
  return async (depth) => {
    const sights = await Promise.all(looksAt[depth].map(async (name) => [name, await looks[name]?.()] as const));
    return Object.fromEntries(sights.filter(([, sight]) => sight));
  };
}

function looksOf(site: Site): Looks {
  const { settings, topology, brokered } = site;
  const { probeMs, scrapeMs, doctorMs } = settings.DATABASE_URL ? limitsMs : embeddedLimitsMs;
  const db = site.db.beside(site.db.namespace, settings.DATABASE_URL && impatientDriver(settings.DATABASE_URL));
  const listsHome = settings.LISTS_DATABASE_URL && impatientDriver(settings.LISTS_DATABASE_URL);
  const lists = (listsHome ? site.db : db).beside(listsSchemaOf(db.namespace), listsHome);

  const database = sharedLook(probeMs, () => databaseFacts(site, db));
  const relayInForce = async () => (await database()).facts?.relay?.name;
  const ofEveryRelay: Looks = {
    database,
    work: onlyIf(
      relayInForce,
      sharedLook(scrapeMs, async () => storedFacts(db, (await relayInForce()) === 'poller')),
    ),
    lists: onlyIf(
      relayInForce,
      sharedLook(scrapeMs, async () => ({ missingSetup: await missingListsSetup(lists) })),
    ),
    server: onlyIf(
      relayInForce,
      sharedLook(doctorMs, () => serverFacts(db)),
    ),
  };
  if (!brokered) {
    const queues = sharedLook(scrapeMs, () => queuesInOutbox(site, db));
    return { ...ofEveryRelay, queues: onlyIf(relayInForce, queues) };
  }

  const ownTopics = topology.topics.map(({ name }) => name);
  const kafka = sharedLook(probeMs, () => surveyKafka(brokered.kafka, ownTopics, [topology.commands]));
  const readers = [...outboxReadersOf(site), ...upstreamReadersOf(site)];
  const registry = sharedLook(scrapeMs, async () => {
    const ids = await Promise.all(topology.topics.map((topic) => brokered.registry.idOf(topic)));
    return { unregistered: ownTopics.filter((_, index) => ids[index] === undefined) };
  });
  const connect = settings.CONNECT_URL ? new Connect(settings.CONNECT_URL) : undefined;
  return {
    ...ofEveryRelay,
    kafka,
    registry,
    connect:
      connect &&
      onlyIf(
        async () => (await relayInForce()) === 'debezium',
        sharedLook(probeMs / 2, () => connect.state(db.namespace)),
      ),
    queues: onlyIf(
      async () => (await kafka()).facts,
      sharedLook(scrapeMs, () => surveyKafka(brokered.kafka, [], readers)),
    ),
    damage: onlyIf(
      async () => (await relayInForce()) && (await kafka()).facts && (await registry()).facts,
      sharedLook(doctorMs, () => diagnose({ ...site, brokered })),
    ),
  };
}

const onlyIf =
  <Seen>(applies: () => Promise<unknown>, look: () => Promise<Seen>) =>
  async (): Promise<Seen | undefined> =>
    (await applies()) ? look() : undefined;

async function databaseFacts({ topology }: Site, db: Database): Promise<Facts['database']> {
  const missing = await missingSetup(db, topology);
  if (missing) return { missingSetup: missing };
  return { relay: await relayFacts(db), recovery: await recoveryState(db), retention: await retentionState(db) };
}

/** One statement at a time, which leaves the other connection to the probes. */
async function storedFacts(db: Database, isPolled: boolean): Promise<Facts['work']> {
  return {
    ...(await workFacts(db)),
    tables: await tableSizes(db),
    unsentRows: isPolled ? await pollerBacklog(db) : undefined,
  };
}

async function queuesInOutbox(site: Site, db: Database): Promise<Facts['queues']> {
  const readers = outboxReadersOf(site);
  const waiting = await waitingByTopic(db, readers.flatMap(topicsOf));
  const groups = readers.map((source) => ({
    group: source.group,
    lanes: lanesOf(source).map((lane) => ({ ...lane, lag: waiting.get(lane.topic) ?? 0 })),
  }));
  return { topics: [], groups };
}
