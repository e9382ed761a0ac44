import { setTimeout } from 'node:timers/promises';
import type { Admin } from 'kafkajs';
import type { KafkaClient } from './client.js';
import { withAdmin } from './connections.js';
import { errorTypeOf } from './errors.js';

export interface PartitionOffsets {
  topic: string;
  partition: number;
  /** That of the oldest record that Kafka still has. */
  first: number;
  /** That which the next record will get. */
  end: number;
  /** The next that the group will read. Absent if it has never committed here, or Kafka has forgotten that. */
  committed?: number;
}

/** How many records the group has yet to pass. From an offset that is out of range, it begins again at the first. */
export const lagOf = ({ first, end, committed = first }: PartitionOffsets): number =>
  end - (committed < first || committed > end ? first : committed);

/** Where a group stands in each partition of these topics. It need not have members. Throws if a topic is missing. */
export function groupOffsets(kafka: KafkaClient, group: string, topics: string[]): Promise<PartitionOffsets[]> {
  return withAdmin(kafka, (admin) => readGroupOffsets(admin, group, topics));
}

/** The same on a connection that several questions share. Without a group, only the topics' own offsets. */
export async function readGroupOffsets(
  admin: Admin,
  group: string | undefined,
  topics: string[],
): Promise<PartitionOffsets[]> {
  // Before the ends, so that an offset beyond its end always means that Kafka has lost records.
  const commits = group === undefined ? [] : await commitsOf(admin, group);
  const found: PartitionOffsets[] = [];
  for (const topic of topics) {
    const ofTopic = commits.find((each) => each.topic === topic)?.partitions ?? [];
    for (const { partition, low, high } of await admin.fetchTopicOffsets(topic)) {
      const committed = Number(ofTopic.find((each) => each.partition === partition)?.offset ?? -1);
      found.push({ topic, partition, first: Number(low), end: Number(high), ...(committed >= 0 && { committed }) });
    }
  }
  return found.sort((one, other) => one.topic.localeCompare(other.topic) || one.partition - other.partition);
}

const whileMoving = ['NOT_COORDINATOR_FOR_GROUP', 'GROUP_LOAD_IN_PROGRESS'];
const [mostTries, betweenTriesMs] = [12, 250];

/** A group's coordinator moves with each broker that is restarted, and on a new cluster is only just being chosen. */
async function commitsOf(admin: Admin, groupId: string): ReturnType<Admin['fetchOffsets']> {
  for (let tries = 1; ; tries++) {
    try {
      return await admin.fetchOffsets({ groupId });
    } catch (error) {
      if (tries === mostTries || !whileMoving.includes(errorTypeOf(error) ?? '')) throw error;
      await setTimeout(betweenTriesMs);
    }
  }
}
