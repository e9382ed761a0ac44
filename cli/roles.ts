import type { FastifyInstance } from 'fastify';
import { buildServer } from '../api/server.js';
import { externalPool, outboundPool } from '../schemas/topics.js';
import type { Keyring } from '../sdk/services/keyring.js';
import type { Store } from '../store/store.js';
import { startAuditKeeper } from '../streams/audit-keeper.js';
import { withDeadLetters } from '../streams/dead-letter-feed.js';
import type { OpenFeed, Reader, Source } from '../streams/feed.js';
import { bindingsOf } from '../streams/inbound/bindings.js';
import { KafkaFeed } from '../streams/kafka/kafka-feed.js';
import { startLists } from '../streams/lists/lists.js';
import { startForwarder } from '../streams/outbound/forwarder.js';
import { startProcessor } from '../streams/processor/processor.js';
import { openOutboxFeed, startDiscarding } from '../streams/relay/in-process.js';
import { startPoller } from '../streams/relay/poller.js';
import type { Service } from '../streams/service.js';
import { servedBy } from '../streams/worker/call-handler.js';
import { startWorker } from '../streams/worker/worker.js';
import { boundTopicsOf } from './bound-topics.js';
import type { Role } from './choices.js';
import { outboxReadersOf } from './consumer-groups.js';
import type { Monitor } from './health/monitor.js';
import { checkListsSetUp } from './lists-database.js';
import type { Meters } from './metrics/meters.js';
import { startWatch } from './recovery/watch.js';
import type { Site } from './site.js';
import { workshopOf } from './workshop.js';

export interface Running {
  /** Absent without the `api` role. */
  server?: FastifyInstance;
  /** Why its consumers are not reading. */
  unread(): string[];
  stop(): Promise<void>;
}

/** Starts one namespace's roles. */
export async function startRoles(
  site: Site,
  store: Store,
  keyring: Keyring,
  monitor: Monitor,
  taken: readonly Role[],
  pools: readonly string[],
): Promise<Running> {
  const { log } = site;
  if (taken.includes('api') || taken.includes('lists')) await checkListsSetUp(site, store.lists);

  const api = () => ({
    boundTopics: boundTopicsOf(site.project),
    dashboards: site.project.config.dashboards ?? {},
    workshop: workshopOf(site.project, store.policy.limits),
    trustedProxies: site.settings.TRUSTED_PROXIES,
  });
  const server = taken.includes('api') ? await buildServer({ store, log, monitoring: monitor, api: api() }) : undefined;
  const services = startServices(site, store, keyring, monitor.meters, taken, pools);
  const poller = site.brokered && startPoller(store, site.brokered.kafka, log, site.settings.POLLER_SWEEP_MS);

  async function stop(): Promise<void> {
    await Promise.all([server?.close(), ...services.map((service) => service.stop())]);
    // Last, to send what the others have committed while they drained.
    await poller?.stop();
  }
  return { server, unread: () => services.flatMap((service) => service.notReady() ?? []), stop };
}

function startServices(
  site: Site,
  store: Store,
  keyring: Keyring,
  meters: Meters,
  taken: readonly Role[],
  pools: readonly string[],
): Service[] {
  const { settings, project, brokered, log } = site;
  const openReader = (source: Source): Reader =>
    brokered
      ? new KafkaFeed(brokered.kafka, store.db, source, settings.KAFKA_SESSION_TIMEOUT_MS, log)
      : openOutboxFeed(store, source, log);
  const relayed = new Set(outboxReadersOf(site).map(({ group }) => group));
  const openTimed = (source: Source): Reader =>
    relayed.has(source.group) ? meters.timeDeliveries(source, openReader(source)) : openReader(source);
  const openFeed: OpenFeed = (source) => withDeadLetters(store, source.group, openTimed(source), log);
  const services: Service[] = [];
  if (taken.includes('processor')) {
    const bindings = brokered ? bindingsOf(store.topology, settings.TOPIC_RETENTION, project.config.inbound) : [];
    if (!brokered && project.config.inbound) {
      log.warn('Without Kafka the inbound bindings are not read. "caseline dev --stack kafka" runs them.');
    }
    services.push(startProcessor(store, openFeed, log, bindings, brokered?.kafka));
    if (store.policy.auditDays !== undefined) services.push(startAuditKeeper(store, openFeed, log));
    services.push(brokered ? startWatch({ ...site, brokered }) : startDiscarding(store, log));
  }
  if (taken.includes('worker')) {
    const { TASK_TIMEOUT_MS: timeoutMs, WORKER_CONCURRENCY: concurrency, WORKER_DRAIN_MS: drainMs } = settings;
    services.push(
      startWorker(store, openFeed, log, {
        pools: new Map([...store.topology.pools].filter(([name]) => name !== outboundPool && pools.includes(name))),
        sweeps: [...pools, outboundPool, externalPool],
        served: new Map(
          [...project.tasks].map(([type, task]) => [
            type,
            meters.timeHandler(
              type,
              servedBy({ ...task, handler: keyring.equip(task) }, timeoutMs, store.policy.limits),
            ),
          ]),
        ),
        concurrency,
        shortcutMs: settings.WORKER_SHORTCUT_MS,
        drainMs,
      }),
    );
    const forwarding = { bindings: project.outbound, brokered, timeoutMs, concurrency, drainMs };
    if (pools.includes(outboundPool)) services.push(startForwarder(store, openFeed, log, forwarding));
  }
  if (taken.includes('lists')) services.push(startLists(store, openFeed, log));
  return services;
}
