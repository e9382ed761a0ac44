import type { Queries } from '../../store/database/database.js';
import { keepStartingPoint, type StartingPoint, startingPointOf } from '../../store/inbound/starting-points.js';
import type { Source } from '../feed.js';
import type { KafkaClient } from './client.js';
import { withAdmin } from './connections.js';
import { errorTypeOf } from './errors.js';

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
  const timestamp = from === 'latest' ? undefined : from.getTime();
  try {
    const offsets = await withAdmin(kafka, (admin) => admin.fetchTopicOffsetsByTimestamp(topic, timestamp));
    return Object.fromEntries(offsets.map(({ partition, offset }) => [partition, offset]));
  } catch (error) {
    // All that the topic will ever hold is still to come.
    if (errorTypeOf(error) === 'UNKNOWN_TOPIC_OR_PARTITION') return {};
    throw error;
  }
}
