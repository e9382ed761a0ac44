import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { PartitionMetadata } from 'kafkajs';
import type { Server } from '../../cli/stack/server.js';
import { numbered, type Stack } from '../../cli/stack/stack.js';
import type { KafkaClient } from '../../streams/kafka/client.js';
import { withAdmin } from '../../streams/kafka/connections.js';

/** Who is who among the brokers just now. */
export interface Cluster {
  controller(): Promise<Server>;
  /** That of every group, since the stack's topic of offsets has one partition. */
  coordinator(): Promise<Server>;
  /** Every replica is in sync, and every broker leads its share. Only then can the cluster spare one again. */
  isWhole(): Promise<boolean>;
}

export function watchCluster(kafka: KafkaClient, stack: () => Stack, dataDir: string): Cluster {
  const brokerWith = (id: number | undefined): Server => {
    const broker = stack().brokers[(id ?? 0) - 1];
    if (!broker) throw new Error(`Kafka names broker ${id}, which is none of the stack's.`);
    return broker;
  };

  async function partitionsOf(topics: string[]): Promise<PartitionMetadata[]> {
    const metadata = await withAdmin(kafka, (admin) => admin.fetchTopicMetadata({ topics }));
    return metadata.topics.flatMap(({ partitions }) => partitions);
  }

  /** To a client, Kafka names any broker as the controller. */
  async function voteOf(id: number): Promise<{ leaderId: number; leaderEpoch: number }> {
    const file = join(dataDir, numbered('kafka', id), 'data', '__cluster_metadata-0', 'quorum-state');
    return JSON.parse(await readFile(file, 'utf8'));
  }

  return {
    async controller() {
      const votes = await Promise.all(stack().brokers.map((_, index) => voteOf(index + 1)));
      const decided = votes.filter(({ leaderId }) => leaderId > 0);
      return brokerWith(decided.sort((one, other) => other.leaderEpoch - one.leaderEpoch)[0]?.leaderId);
    },
    coordinator: async () => brokerWith((await partitionsOf(['__consumer_offsets']))[0]?.leader),
    async isWhole() {
      const partitions = await partitionsOf([]);
      return partitions.every(({ leader, replicas, isr }) => isr.length === replicas.length && leader === replicas[0]);
    },
  };
}
