import type { Decoded } from '../schemas/codec.js';
import { isolateFaults } from '../store/batching.js';
import { type DeadLetter, keepDeadLetters } from '../store/dead-letters.js';
import type { Store } from '../store/store.js';
import type { Delivery, Feed } from './feed.js';
import { type Loop, waitOutOutages } from './service.js';

export interface Consumer<Message> {
  /** Throws only during an outage. */
  decode(value: Buffer | null): Promise<Decoded<Message>>;
  /** Commits the messages' effects, and must drop repeats. */
  handle(messages: Message[]): Promise<void>;
}

/**
 * Takes a batch through its consumer and acknowledges it. A bad record is set aside and the rest commits; an outage
 * is waited out. Returns without acknowledging only if the process is stopping, so the batch will come again.
 */
export async function consumeBatch<Message>(
  store: Store,
  loop: Loop,
  feed: Feed,
  deliveries: Delivery[],
  consumer: Consumer<Message>,
): Promise<void> {
  const patiently = (work: () => Promise<void>): Promise<void> => waitOutOutages(loop, work);
  const dead: DeadLetter[] = [];
  const sound: { delivery: Delivery; message: Message }[] = [];

  try {
    for (const delivery of deliveries) {
      const decoded = await waitOutOutages(
        loop,
        () => consumer.decode(delivery.value),
        () => true,
      );
      if ('fault' in decoded) dead.push({ ...delivery, code: 'UNDECODABLE', cause: decoded.fault });
      else sound.push({ delivery, message: decoded.record });
    }
    await isolateFaults(
      sound,
      (part) => patiently(() => consumer.handle(part.map(({ message }) => message))),
      ({ delivery }, error) => void dead.push({ ...delivery, code: 'NOT_APPLICABLE', cause: error.message }),
    );
    if (dead.length > 0) await patiently(() => keepDeadLetters(store, dead));
    for (const { topic, partition, offset, cause } of dead) {
      loop.log.warn({ topic, partition, offset }, `A record went to the dead letters: ${cause}`);
    }
    await patiently(() => feed.acknowledge(deliveries));
  } catch (error) {
    // Anything else is a bug. Going on would skip this batch, so it must end the process.
    if (!loop.signal.aborted) throw error;
  }
}
