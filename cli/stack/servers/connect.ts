import { join } from 'node:path';
import { LOOPBACK } from '../ports.js';
import { answersOk } from '../probes.js';
import type { ServerSpec } from '../server.js';
import { kafkaJvm, writeProperties } from './jvm.js';
import type { JvmSite } from './site.js';

/**
 * One worker in distributed mode, whose connectors and offsets live in Kafka and so survive a restart.
 * docker-compose.yml has the same settings.
 */
export const CONNECT_SETTINGS = {
  'group.id': 'connect',
  'config.storage.topic': 'connect-configs',
  'config.storage.replication.factor': 1,
  'offset.storage.topic': 'connect-offsets',
  'offset.storage.replication.factor': 1,
  'offset.storage.partitions': 1,
  'status.storage.topic': 'connect-status',
  'status.storage.replication.factor': 1,
  'status.storage.partitions': 1,
  'key.converter': 'org.apache.kafka.connect.json.JsonConverter',
  'value.converter': 'org.apache.kafka.connect.json.JsonConverter',
  // A slot lets go of WAL only when offsets are stored, which by default is once a minute.
  'offset.flush.interval.ms': 1000,
  // After a crash, the new worker waits out the old one's session and then this delay: five minutes by default.
  'session.timeout.ms': 6000,
  'heartbeat.interval.ms': 1000,
  'scheduled.rebalance.max.delay.ms': 0,
  // Only a request that times out makes a client look for a frozen broker's successor: after 30 s or more by default.
  'request.timeout.ms': 5000,
  'producer.request.timeout.ms': 5000,
  'topic.tracking.enable': 'false',
  'enable.metrics.push': 'false',
  'producer.enable.metrics.push': 'false',
};

export async function prepareConnect(site: JvmSite, port: number, brokers: string[]): Promise<ServerSpec> {
  const address = `http://${LOOPBACK}:${port}`;
  const properties = await writeProperties(site, {
    ...CONNECT_SETTINGS,
    'config.storage.replication.factor': brokers.length,
    'offset.storage.replication.factor': brokers.length,
    'status.storage.replication.factor': brokers.length,
    // A task that starts asks the last known leader for the end of the offsets' topic, and by default for a whole minute.
    ...(brokers.length > 1 && { 'default.api.timeout.ms': 10_000 }),
    'bootstrap.servers': brokers.join(','),
    listeners: address,
    'rest.advertised.host.name': LOOPBACK,
    'plugin.path': join(site.jars, 'plugins'),
    'plugin.discovery': 'service_load', // The default scans every class of every jar.
  });
  return {
    title: 'Kafka Connect',
    address,
    program: kafkaJvm(site, 'org.apache.kafka.connect.cli.ConnectDistributed', [properties]),
    logFile: site.logFile,
    isReady: () => answersOk(`${address}/health`),
    stopSignal: 'SIGTERM',
    tooEarly: /TimeoutException/,
  };
}
