import type { KafkaClient } from './client.js';
import { withAdmin } from './connections.js';
import { rethrowExplained } from './errors.js';

export async function partitionCounts(kafka: KafkaClient, topics: string[]): Promise<Map<string, number>> {
  const metadata = await withAdmin(kafka, (admin) => admin.fetchTopicMetadata({ topics })).catch(rethrowExplained);
  return new Map(metadata.topics.map(({ name, partitions }) => [name, partitions.length]));
}

/** A broker may tell of the old number for a moment afterwards. */
export async function raisePartitions(kafka: KafkaClient, topics: string[], count: number): Promise<void> {
  const topicPartitions = topics.map((topic) => ({ topic, count }));
  await withAdmin(kafka, (admin) => admin.createPartitions({ topicPartitions })).catch(rethrowExplained);
}
