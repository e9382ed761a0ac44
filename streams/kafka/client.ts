import kafkajs, { type Kafka, type SASLOptions } from 'kafkajs';
import type { Logger } from 'pino';
import { registerCodecs } from './compression.js';
import { revealGroupRefusals } from './group-refusals.js';
import { quietIdleConnections } from './idle-connections.js';
import { takeOverReading } from './record-batches.js';
import { giveUpOnSilentBrokers, withoutSilent } from './silent-brokers.js';

export interface KafkaSettings {
  sessionTimeoutMs?: number;
  brokers: string[];
  /** PEM texts. An empty object trusts the system's authorities. */
  tls?: { ca?: string; cert?: string; key?: string };
  sasl?: { mechanism: 'plain' | 'scram-sha-256' | 'scram-sha-512'; username: string; password: string };
}

export type KafkaClient = Kafka;

export function kafkaClient({ brokers, tls, sasl, sessionTimeoutMs = 0 }: KafkaSettings, log: Logger): KafkaClient {
  return new kafkajs.Kafka({
    clientId: 'caseline',
    brokers: () => withoutSilent(brokers),
    ssl: tls,
    sasl: sasl as SASLOptions | undefined,
    connectionTimeout: 10_000,
    // A rebalance can last as long as a session, and a commit waits behind it on the same connection.
    requestTimeout: Math.max(10_000, sessionTimeoutMs + 4000),
    retry: { retries: 5, initialRetryTime: 100, maxRetryTime: 2000, factor: 0.2, multiplier: 2 },
    // It reports routine events, such as a rebalance, as errors. What matters reaches us as an exception or an event.
    logLevel: log.isLevelEnabled('debug') ? kafkajs.logLevel.INFO : kafkajs.logLevel.NOTHING,
    logCreator: () => (entry) => log.debug({ kafkajs: entry.log }, entry.log.message),
  });
}

// What is mended in kafkajs. Each says why.
registerCodecs();
takeOverReading();
giveUpOnSilentBrokers();
revealGroupRefusals();
quietIdleConnections();
