import type { Admin } from 'kafkajs';
import type { PartitionSighting } from '../../store/retention/sighting.js';
import type { KafkaClient } from './client.js';
import { withAdmin } from './connections.js';
import { readGroupOffsets } from './group-offsets.js';
import { existingAmong } from './survey.js';

export interface Question {
  topic: string;
  /** Ours, if one reads it. */
  group?: string;
  lastLookMs?: number;
}

/** Each topic's partitions, in order. A topic that does not exist has none. */
export function lookAtTopics(
  kafka: KafkaClient,
  questions: Question[],
  nowMs: number,
): Promise<Map<string, PartitionSighting[]>> {
  return withAdmin(kafka, async (admin) => {
    const existing = await existingAmong(
      admin,
      questions.map(({ topic }) => topic),
    );
    const found = new Map<string, PartitionSighting[]>();
    for (const question of questions) {
      found.set(question.topic, existing.has(question.topic) ? await lookAt(admin, question, nowMs) : []);
    }
    return found;
  });
}

async function lookAt(
  admin: Admin,
  { topic, group, lastLookMs }: Question,
  nowMs: number,
): Promise<PartitionSighting[]> {
  const partitions = await readGroupOffsets(admin, group, [topic]);
  const isUnused = partitions.every(({ end }) => end === 0);
  async function offsetsSince(ms: number | undefined): Promise<Map<number, number>> {
    const offsets = ms === undefined || isUnused ? [] : await admin.fetchTopicOffsetsByTimestamp(topic, ms);
    return new Map(offsets.map(({ partition, offset }) => [partition, Number(offset)]));
  }
  // After the offsets: a topic that is made anew in between shows here, or at the next look.
  const [sinceThisLook, sinceLastLook] = [await offsetsSince(nowMs), await offsetsSince(lastLookMs)];
  return partitions.map(({ partition, first, end, committed }) => ({
    first,
    end,
    committed,
    sinceLastLook: sinceLastLook.get(partition),
    sinceThisLook: sinceThisLook.get(partition) ?? end,
  }));
}
