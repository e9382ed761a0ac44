import kafkajs, { type Admin } from 'kafkajs';
import type { KafkaClient } from './client.js';
import { withAdmin } from './connections.js';
import { KafkaRefused, rethrowExplained } from './errors.js';

export interface TopicPlan {
  name: string;
  partitions: number;
  config: Record<string, string>;
  /** For a topic that is made, where `config` is silent. */
  ifNew?: Record<string, string>;
}

export interface Replication {
  /** By default three, or as many as there are brokers. */
  factor?: number;
  /** By default one less than the factor, and at least one. */
  minInSync?: number;
}

export function resolveReplication({ factor, minInSync }: Replication, brokers: number): Required<Replication> {
  const resolved = factor ?? Math.min(3, brokers);
  return { factor: resolved, minInSync: minInSync ?? Math.max(1, resolved - 1) };
}

/** Makes the topics that are missing, and brings the config of the others up to date. Returns what it changed or left alone. */
export function ensureTopics(kafka: KafkaClient, plans: TopicPlan[], replication: Replication): Promise<string[]> {
  return withAdmin(kafka, (admin) => ensure(admin, plans, replication)).catch(rethrowExplained);
}

async function ensure(admin: Admin, plans: TopicPlan[], replication: Replication): Promise<string[]> {
  const { brokers } = await admin.describeCluster();
  const { factor, minInSync } = resolveReplication(replication, brokers.length);
  if (factor > brokers.length || minInSync > factor) {
    throw new KafkaRefused(
      `Topics cannot have ${factor} replicas, ${minInSync} of them in sync, on ${brokers.length} broker(s). ` +
        'Lower CASELINE_REPLICATION_FACTOR or CASELINE_MIN_INSYNC_REPLICAS.',
    );
  }
  const configOf = (plan: TopicPlan) => ({ ...plan.config, 'min.insync.replicas': `${minInSync}` });

  const existing = new Set(await admin.listTopics());
  const missing = plans.filter(({ name }) => !existing.has(name));
  if (missing.length > 0) {
    await admin.createTopics({
      // KRaft can say that a new topic is unknown, which this option takes for a failure. The metadata call below waits.
      waitForLeaders: false,
      topics: missing.map((plan) => ({
        topic: plan.name,
        numPartitions: plan.partitions,
        replicationFactor: factor,
        configEntries: entriesOf({ ...plan.ifNew, ...configOf(plan) }),
      })),
    });
  }
  const changes: string[] = [];
  for (const plan of plans.filter(({ name }) => existing.has(name)))
    changes.push(...(await updateConfig(admin, plan.name, configOf(plan))));

  const { topics } = await admin.fetchTopicMetadata({ topics: plans.map(({ name }) => name) });
  const kept = topics.flatMap(({ name, partitions }) => {
    const wanted = plans.find((plan) => plan.name === name)?.partitions ?? 0;
    const replicas = partitions[0]?.replicas.length;
    return [
      partitions.length < wanted &&
        `Topic ${name} keeps its ${partitions.length} partitions: see "caseline partitions".`,
      replicas !== factor && `Topic ${name} keeps its ${replicas} replicas: only Kafka's own tools change them.`,
    ].filter((remark) => remark !== false);
  });
  return [...changes, ...kept];
}

/** Kafka replaces all of a topic's overrides at once, so those that an administrator added are sent along. */
async function updateConfig(admin: Admin, name: string, wanted: Record<string, string>): Promise<string[]> {
  const type = kafkajs.ConfigResourceTypes.TOPIC;
  const { resources } = await admin.describeConfigs({ includeSynonyms: false, resources: [{ type, name }] });
  const entries = resources[0]?.configEntries ?? [];
  const others = entries.filter(({ configName, configValue }) => (wanted[configName] ?? configValue) !== configValue);
  if (others.length === 0) return [];
  const overrides = entries.filter(({ configSource }) => configSource === kafkajs.ConfigSource.TOPIC_CONFIG);
  const config = { ...Object.fromEntries(overrides.map((entry) => [entry.configName, entry.configValue])), ...wanted };
  await admin.alterConfigs({ validateOnly: false, resources: [{ type, name, configEntries: entriesOf(config) }] });
  return others.map(
    ({ configName: key, configValue: was }) => `Topic ${name}: ${key} was ${was}, and is ${wanted[key]}.`,
  );
}

const entriesOf = (config: Record<string, string>) => Object.entries(config).map(([name, value]) => ({ name, value }));
