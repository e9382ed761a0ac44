import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { runChild } from '../child.js';
import { LOOPBACK } from '../ports.js';
import { acceptsConnections } from '../probes.js';
import type { ServerSpec } from '../server.js';
import { kafkaJvm, writeProperties } from './jvm.js';
import type { JvmSite } from './site.js';

/** One KRaft node. docker-compose.yml has the same settings. */
export const KAFKA_SETTINGS = {
  'process.roles': 'broker,controller',
  'node.id': 1,
  'controller.listener.names': 'CONTROLLER',
  'auto.create.topics.enable': 'false',
  'offsets.topic.replication.factor': 1,
  'offsets.topic.num.partitions': 1,
  'transaction.state.log.replication.factor': 1,
  'transaction.state.log.min.isr': 1,
  'transaction.state.log.num.partitions': 1,
  'group.initial.rebalance.delay.ms': 0,
  'group.min.session.timeout.ms': 1000,
  // After a crash, the broker cannot register again until its old session ends: nine seconds by default.
  'broker.session.timeout.ms': 4000,
  'broker.heartbeat.interval.ms': 500,
};

const SMALL_FOOTPRINT = {
  'num.network.threads': 2,
  'num.io.threads': 2,
  'log.cleaner.dedupe.buffer.size': 8 * 1024 * 1024, // 128 MiB of heap by default
};

export interface KafkaNode {
  /** From 1. */
  id: number;
  brokerPort: number;
  controllerPort: number;
}

export interface KafkaCluster {
  /** Counts only where storage has yet to be formatted. */
  id: string;
  nodes: KafkaNode[];
}

export const newClusterId = (): string => randomBytes(16).toString('base64url');

export const addressOf = ({ brokerPort }: KafkaNode): string => `${LOOPBACK}:${brokerPort}`;

/** Every topic is on every node, and one node may be missing. */
const replicated = (nodes: number) => ({
  'default.replication.factor': nodes,
  'min.insync.replicas': nodes - 1,
  'offsets.topic.replication.factor': nodes,
  'transaction.state.log.replication.factor': nodes,
  'transaction.state.log.min.isr': nodes - 1,
  // A node that is back leads its partitions again at once, and not within five minutes.
  'leader.imbalance.check.interval.seconds': 1,
});

export async function prepareKafka(site: JvmSite, node: KafkaNode, cluster: KafkaCluster): Promise<ServerSpec> {
  const { nodes } = cluster;
  const address = addressOf(node);
  const settings = {
    ...KAFKA_SETTINGS,
    ...SMALL_FOOTPRINT,
    ...(nodes.length > 1 && replicated(nodes.length)),
    'node.id': node.id,
    'controller.quorum.voters': nodes.map(({ id, controllerPort }) => `${id}@${LOOPBACK}:${controllerPort}`).join(','),
    listeners: `PLAINTEXT://${address},CONTROLLER://${LOOPBACK}:${node.controllerPort}`,
    'listener.security.protocol.map': 'PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT',
    'advertised.listeners': `PLAINTEXT://${address}`,
  };
  if (!existsSync(join(site.folder, 'data'))) await formatStorage(site, cluster.id, settings);
  const properties = await writeProperties(site, { ...settings, 'log.dirs': 'data' });
  return {
    title: nodes.length > 1 ? `Kafka broker ${node.id}` : 'Kafka',
    address,
    program: kafkaJvm(site, 'kafka.Kafka', [properties]),
    logFile: site.logFile,
    isReady: () => acceptsConnections(node.brokerPort),
    stopSignal: 'SIGTERM',
  };
}

/** Formats under another name first, so that an interruption leaves no half-made storage. */
async function formatStorage(
  site: JvmSite,
  clusterId: string,
  settings: Record<string, string | number>,
): Promise<void> {
  const draft = join(site.folder, 'data.new');
  await rm(draft, { recursive: true, force: true });
  const properties = await writeProperties(site, { ...settings, 'log.dirs': 'data.new' });
  // Joined by "=", because an id may begin with a dash.
  const args = ['format', `--cluster-id=${clusterId}`, '--config', properties];
  await runChild(
    "Formatting Kafka's storage",
    kafkaJvm(site, 'kafka.tools.StorageTool', args),
    site.logFile,
    site.signal,
  );
  await rename(draft, join(site.folder, 'data'));
}
