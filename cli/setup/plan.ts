import { type ConnectorConfig, connectorConfig, heartbeatTopic } from '../../connectors/index.js';
import { DAY_MS } from '../../engine/time/duration.js';
import type { Topology } from '../../schemas/topics.js';
import type { TopicPlan } from '../../streams/kafka/topic-admin.js';
import { relayOf, type Settings } from '../settings/settings.js';

// What `setup` makes and `setup --print` shows.

export function topicPlans(settings: Settings, topology: Topology): TopicPlan[] {
  const { topics, caseEvents, deadLetters, signals, audit } = topology;
  const plan = (name: string, partitions: number, keptMs: number | undefined): TopicPlan => ({
    name,
    partitions,
    config: {
      'cleanup.policy': 'delete',
      ...(keptMs !== undefined && { 'retention.ms': `${Number.isFinite(keptMs) ? keptMs : -1}` }),
      'max.message.bytes': '1048588',
    },
    // A setting that is forgotten must not have Kafka delete events.
    ifNew: { 'retention.ms': `${30 * DAY_MS}` },
  });
  return [
    ...topics.map((topic) => {
      const isForOthers = topic === caseEvents || topic === deadLetters || topic === signals || topic === audit;
      const keptMs = isForOthers ? settings.EVENT_RETENTION : settings.TOPIC_RETENTION;
      return plan(topic.name, topic === deadLetters ? 1 : settings.PARTITIONS, keptMs);
    }),
    ...(relayOf(settings) === 'debezium' ? [plan(heartbeatTopic(settings.NAMESPACE), 1, 3_600_000)] : []),
  ];
}

export const replicationOf = ({ REPLICATION_FACTOR, MIN_INSYNC_REPLICAS }: Settings) => ({
  factor: REPLICATION_FACTOR,
  minInSync: MIN_INSYNC_REPLICAS,
});

export function connectorPlan(settings: Settings, databaseUrl: URL): ConnectorConfig {
  const { hostname, port, username, password, pathname, searchParams } = databaseUrl;
  const user = decodeURIComponent(username);
  return connectorConfig({
    namespace: settings.NAMESPACE,
    pollIntervalMs: settings.CONNECT_POLL_INTERVAL_MS,
    database: {
      host: hostname,
      port: Number(port || 5432),
      user,
      password: decodeURIComponent(password),
      name: decodeURIComponent(pathname.slice(1)) || user,
      sslMode: searchParams.get('sslmode') ?? undefined,
      sslRootCert: searchParams.get('sslrootcert') ?? undefined,
    },
  });
}
