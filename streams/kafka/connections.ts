import type { Admin, Cluster } from 'kafkajs';
import type { KafkaClient } from './client.js';

export const readCommitted = 1;

/** A connection for each use: one that is kept never learns of new partitions or leaders. */
export async function withAdmin<Result>(kafka: KafkaClient, work: (admin: Admin) => Promise<Result>): Promise<Result> {
  const admin = kafka.admin();
  try {
    await admin.connect();
    return await work(admin);
  } finally {
    await admin.disconnect();
  }
}

/** kafkajs 2.2.4 has no consumer without a group, and keeps the connections beneath its consumers under a symbol. */
export function clusterOf(kafka: KafkaClient): Cluster {
  const key = Object.getOwnPropertySymbols(kafka).find((each) => each.description === 'private:Kafka:createCluster');
  const create: (options: object) => Cluster = Reflect.get(kafka, key as symbol);
  return create({ allowAutoTopicCreation: false, isolationLevel: readCommitted, metadataMaxAge: 300_000 });
}
