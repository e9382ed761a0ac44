import type { Logger } from 'pino';
import { findLettered, keepDeadLetters, surveyLetters, type TopicRecord } from '../store/dead-letters/letters.js';
import { endReplays, leaseReplays } from '../store/dead-letters/replays.js';
import { idPattern } from '../store/ids.js';
import type { Store } from '../store/store.js';
import type { Delivery, Feed, Reader } from './feed.js';
import { repeat } from './service.js';
import { Wakeup } from './wakeup.js';

const lookEveryMs = 1000;

/**
 * Gives a group its dead letters: it keeps what the consumer sets aside, and hands that out again when an operator asks.
 * Replays come a page at a time between the reader's own records, so neither holds up the other for long.
 */
export function withDeadLetters(store: Store, group: string, reader: Reader, log: Logger): Feed {
  const closing = new AbortController();
  const [arrived, ended] = [new Wakeup(), new Wakeup()];
  let page: Delivery[] = [];
  // So that new records cost no query. It misses only letters of the last moment, on which nobody has decided yet.
  let latestLettered = Number.POSITIVE_INFINITY;

  const looking = repeat({ log, signal: closing.signal }, lookEveryMs, async () => {
    const { latest, hasReplays } = await surveyLetters(store, group);
    latestLettered = latest;
    const records = hasReplays ? await leaseReplays(store, group) : [];
    if (records.length === 0) return 'done';
    page = records.map((record) => ({ ...record, lane: 'normal', isReplay: true }));
    arrived.notify();
    await ended.wait(closing.signal);
    return 'more';
  });

  return {
    async waitForDeliveries(signal, lane) {
      if (page.length > 0) return;
      const either = new AbortController();
      void arrived.wait(signal).then(() => either.abort());
      await reader.waitForDeliveries(either.signal, lane);
      // Ends the wait above, if the reader came first.
      arrived.notify();
    },

    take: (limit, bulkLimit) => (page.length > 0 ? page.splice(0, limit) : reader.take(limit, bulkLimit)),

    async withoutLettered(deliveries) {
      const suspects = deliveries.filter(({ isReplay, timestamp }) => !isReplay && timestamp <= latestLettered);
      if (suspects.length === 0) return deliveries;
      const lettered = await findLettered(store, group, suspects);
      return deliveries.filter((delivery) => !lettered.has(delivery));
    },

    async settle(deliveries, dead) {
      if (deliveries.some(({ isReplay }) => isReplay)) {
        await endReplays(store, group, deliveries, dead);
        if (page.length === 0) ended.notify();
      } else {
        if (dead.length > 0) await keepDeadLetters(store, group, dead);
        await reader.acknowledge(deliveries);
      }
      for (const { record, code } of dead) {
        const { topic, partition, offset } = record;
        const caseId = caseIdOf(store, record);
        // Not the cause, which may quote the record.
        log.warn({ group, topic, partition, offset, code, caseId }, 'A record went to the dead letters.');
      }
    },

    notReady: () => reader.notReady(),

    async close() {
      closing.abort();
      await Promise.all([looking, reader.close()]);
    },
  };
}

/** On any other topic the key is its producer's, and could be anything. */
function caseIdOf({ topology }: Store, { topic, key }: TopicRecord): string | undefined {
  const { contract = '' } = topology.topics.find(({ name }) => name === topic) ?? {};
  return ['command', 'task', 'case-event'].includes(contract) && idPattern.test(`${key}`) ? `${key}` : undefined;
}
