import type { FastifyInstance } from 'fastify';
import { buildServer } from '../api/server.js';
import { outboundPool } from '../schemas/topics.js';
import { slotState } from '../store/setup/checks.js';
import type { Store } from '../store/store.js';
import { withDeadLetters } from '../streams/dead-letter-feed.js';
import type { OpenFeed, Reader, Source } from '../streams/feed.js';
import { openOutboxFeed, startDiscarding } from '../streams/in-process-relay.js';
import { bindingsOf } from '../streams/inbound/bindings.js';
import { KafkaFeed } from '../streams/kafka/kafka-feed.js';
import { startForwarder } from '../streams/outbound/forwarder.js';
import { startProcessor } from '../streams/processor.js';
import type { Service } from '../streams/service.js';
import { servedBy } from '../streams/worker/call-handler.js';
import { startWorker } from '../streams/worker/worker.js';
import { boundTopicsOf } from './bound-topics.js';
import type { Role } from './choices.js';
import { defaultPort } from './settings/settings.js';
import type { Site } from './site.js';
import { UsageError } from './usage-error.js';

export interface Running {
  /** Absent in a process without the `api` role and without a port for its probes. */
  url?: string;
  /** Why a case cannot run just now. */
  notReady(): Promise<string[]>;
  stop(): Promise<void>;
}

export async function startRoles(
  site: Site,
  store: Store,
  taken: readonly Role[],
  pools: readonly string[],
): Promise<Running> {
  const { settings, log } = site;
  const services: Service[] = [];
  const notReady = () => reasonsNotReady(site, services);

  // The port comes first: a process that cannot have it should not disturb the consumer groups.
  const adminToken = taken.includes('api') ? settings.ADMIN_TOKEN : undefined;
  const api = adminToken ? { adminToken, boundTopics: boundTopicsOf(site.project) } : undefined;
  const server = await buildServer({ store, log, readiness: notReady, api });
  const port = settings.PORT ?? (adminToken ? defaultPort : undefined);
  const url = port === undefined ? undefined : await listen(server, settings.HOST, port);
  services.push(...startServices(site, store, taken, pools));

  async function stop(): Promise<void> {
    await Promise.all([server.close(), ...services.map((service) => service.stop())]);
  }
  return { url, notReady, stop };
}

function startServices(
  { settings, project, brokered, log }: Site,
  store: Store,
  taken: readonly Role[],
  pools: readonly string[],
): Service[] {
  const openReader = (source: Source): Reader =>
    brokered
      ? new KafkaFeed(brokered.kafka, store.db, source, settings.KAFKA_SESSION_TIMEOUT_MS, log)
      : openOutboxFeed(store, source, log);
  const openFeed: OpenFeed = (source) => withDeadLetters(store, source.group, openReader(source), log);
  const services: Service[] = [];
  if (taken.includes('processor')) {
    const bindings = brokered ? bindingsOf(store.topology, settings.RETENTION_HOURS, project.config.inbound) : [];
    if (!brokered && project.config.inbound) {
      log.warn('Without Kafka the inbound bindings are not read. "caseline dev --stack kafka" runs them.');
    }
    services.push(startProcessor(store, openFeed, log, bindings));
    if (!brokered) services.push(startDiscarding(store, log));
  }
  if (taken.includes('worker')) {
    const { TASK_TIMEOUT_MS: timeoutMs, WORKER_CONCURRENCY: concurrency, DRAIN_MS: drainMs } = settings;
    services.push(
      startWorker(store, openFeed, log, {
        pools: new Map([...store.topology.pools].filter(([name]) => name !== outboundPool && pools.includes(name))),
        sweeps: [...pools, outboundPool],
        served: new Map(
          [...project.tasks].map(([type, task]) => [type, servedBy(task, timeoutMs, store.policy.limits)]),
        ),
        concurrency,
        drainMs,
      }),
    );
    const forwarding = { bindings: project.outbound, brokered, timeoutMs, concurrency, drainMs };
    if (pools.includes(outboundPool)) services.push(startForwarder(store, openFeed, log, forwarding));
  }
  return services;
}

async function reasonsNotReady({ db, brokered }: Site, services: Service[]): Promise<string[]> {
  const reasons = services.flatMap((service) => service.notReady() ?? []);
  try {
    const slot = await slotState(db, db.namespace);
    if (brokered && slot !== 'streaming') reasons.push(`Debezium is not relaying: its replication slot is ${slot}.`);
  } catch {
    reasons.push('PostgreSQL cannot be reached.');
  }
  return reasons;
}

async function listen(server: FastifyInstance, host: string, port: number): Promise<string> {
  return server.listen({ host, port }).catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === 'EADDRINUSE' ? 'another program has that port' : error.message;
    throw new UsageError(`Cannot listen on ${host}:${port}: ${cause}. Change CASELINE_PORT or CASELINE_HOST.`);
  });
}
