import type { Decoded, Fault } from '../schemas/codec.js';
import { isolateFaults } from '../store/batching.js';
import { type DeadLetter, keepDeadLetters } from '../store/dead-letters.js';
import type { Store } from '../store/store.js';
import type { Delivery, Feed } from './feed.js';
import { type Loop, waitOutOutages } from './service.js';

export interface Consumer<Message> {
  /** Gives nothing for a record that is of no interest. Throws only during an outage. */
  decode(delivery: Delivery): Promise<Decoded<Message> | undefined>;
  /** Commits the messages' effects, and must drop repeats. May return those that it refused, and left no trace of. */
  handle(messages: Message[]): Promise<Map<Message, Fault>> | Promise<void>;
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
  const patiently = <Result>(work: () => Promise<Result>): Promise<Result> => waitOutOutages(loop, work);
  const dead: DeadLetter[] = [];
  const sound: { delivery: Delivery; message: Message }[] = [];
  const setAside = (delivery: Delivery, { fault, code = 'UNDECODABLE' }: Fault): void =>
    void dead.push({ ...delivery, code, cause: fault });

  try {
    for (const delivery of deliveries) {
      const decoded = await waitOutOutages(
        loop,
        async () => (delivery.unreadable ? { fault: delivery.unreadable } : consumer.decode(delivery)),
        () => true,
      );
      if (!decoded) continue;
      if ('fault' in decoded) setAside(delivery, decoded);
      else sound.push({ delivery, message: decoded.record });
    }
    await isolateFaults(
      sound,
      async (part) => {
        const refused = await patiently(async () => consumer.handle(part.map(({ message }) => message)));
        for (const { delivery, message } of part) {
          const fault = refused?.get(message);
          if (fault) setAside(delivery, fault);
        }
      },
      ({ delivery }, error) => setAside(delivery, { code: 'NOT_APPLICABLE', fault: error.message }),
    );
    if (dead.length > 0) await patiently(() => keepDeadLetters(store, dead));
    for (const { topic, partition, offset, code } of dead) {
      // Not the cause, which may quote the record.
      loop.log.warn({ topic, partition, offset, code }, 'A record went to the dead letters.');
    }
    await patiently(() => feed.acknowledge(deliveries));
  } catch (error) {
    // Anything else is a bug. Going on would skip this batch, so it must end the process.
    if (!loop.signal.aborted) throw error;
  }
}
