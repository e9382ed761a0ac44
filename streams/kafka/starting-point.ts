import type { Queries } from '../../store/database/database.js';
import { keepStartingPoint, type StartingPoint, startingPointOf } from '../../store/inbound/starting-points.js';
import type { Source } from '../feed.js';
import { errorTypeOf, type KafkaClient } from './client.js';

/** Where a source begins, unless that is at its beginning. The first process to ask decides it for good. */
export async function findStartingPoint(
  kafka: KafkaClient,
  db: Queries,
  { group, lanes, from = 'earliest' }: Source,
): Promise<StartingPoint | undefined> {
  if (from === 'earliest') return undefined;
  const reader = { group, topic: lanes.normal.name, from: from === 'latest' ? from : from.toISOString() };
  return (
    (await startingPointOf(db, reader)) ?? keepStartingPoint(db, reader, await offsetsAt(kafka, reader.topic, from))
  );
}

async function offsetsAt(kafka: KafkaClient, topic: string, from: 'latest' | Date): Promise<StartingPoint['offsets']> {
  const admin = kafka.admin();
  try {
    await admin.connect();
    const offsets = await admin.fetchTopicOffsetsByTimestamp(topic, from === 'latest' ? undefined : from.getTime());
    return Object.fromEntries(offsets.map(({ partition, offset }) => [partition, offset]));
  } catch (error) {
    // All that the topic will ever hold is still to come.
    if (errorTypeOf(error) === 'UNKNOWN_TOPIC_OR_PARTITION') return {};
    throw error;
  } finally {
    await admin.disconnect();
  }
}
