import type { Position } from '../../store/recovery/bookmarks.js';
import type { KafkaClient } from './client.js';
import { clusterOf, withAdmin } from './connections.js';

/** Those of the groups that still have members. */
export function occupiedGroups(kafka: KafkaClient, groups: string[]): Promise<string[]> {
  return withAdmin(kafka, async (admin) => {
    const described = await admin.describeGroups(groups);
    return described.groups.filter(({ members }) => members.length > 0).map(({ groupId }) => groupId);
  });
}

/** Kafka refuses this while the group has members. Not by kafkajs's `setOffsets`, which joins the group and fetches. */
export async function moveGroup(kafka: KafkaClient, groupId: string, positions: Position[]): Promise<void> {
  if (positions.length === 0) return;
  const cluster = clusterOf(kafka);
  try {
    await cluster.connect();
    await cluster.refreshMetadata();
    const coordinator = await cluster.findGroupCoordinator({ groupId });
    await coordinator.offsetCommit({ groupId, groupGenerationId: -1, memberId: '', topics: byTopic(positions) });
  } finally {
    await cluster.disconnect();
  }
}

/** Deletes what lies before these positions. */
export function dropRecords(kafka: KafkaClient, positions: Position[]): Promise<void> {
  return withAdmin(kafka, async (admin) => {
    for (const each of byTopic(positions)) {
      await admin.fetchTopicOffsets(each.topic); // kafkajs does not look up the leaders for a deletion itself.
      await admin.deleteTopicRecords(each);
    }
  });
}

const byTopic = (positions: Position[]) =>
  [...new Set(positions.map(({ topic }) => topic))].map((topic) => ({
    topic,
    partitions: positions.flatMap(({ partition, offset, ...each }) =>
      each.topic === topic ? { partition, offset: `${offset}` } : [],
    ),
  }));
