import { readWatch } from '../../store/retention/checkpoints.js';
import { judgeLook } from '../../store/retention/sighting.js';
import { lookAtTopics } from '../../streams/kafka/topic-looks.js';
import { outboxReadersOf, topicsOf } from '../consumer-groups.js';
import type { BrokeredSite } from '../site.js';

/**
 * The topics that lack records which they had at the processors' last look. The processors would notice that too, but
 * they may all be down, and `setup` or the broker may have made the topics anew.
 */
export async function topicsThatWentBack(site: BrokeredSite): Promise<string[]> {
  const { topics, nowMs } = await readWatch(site.db);
  const readers = outboxReadersOf(site);
  const questions = topics.flatMap(({ name: topic, seen }) => {
    const group = readers.find((source) => topicsOf(source).includes(topic))?.group;
    return seen ? { topic, group, seen, lastLookMs: seen.atMs } : [];
  });
  const looks = await lookAtTopics(site.brokered.kafka, questions, nowMs);
  return questions.flatMap(({ topic, group, seen }) => {
    const look = {
      atMs: nowMs,
      partitions: looks.get(topic) ?? [],
      isRead: group !== undefined,
      isAfterRecovery: false,
    };
    return 'loss' in judgeLook(seen, look) ? topic : [];
  });
}
