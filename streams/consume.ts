import type { Decoded, Fault } from '../schemas/codec.js';
import { type BatchLimit, isolateFaults } from '../store/batching.js';
import type { Delivery, Feed } from './feed.js';
import { type Loop, waitOutOutages } from './service.js';

export interface Consumer<Message> {
  /** Gives nothing for a record that is of no interest. Throws only during an outage. */
  decode(delivery: Delivery): Promise<Decoded<Message> | undefined>;
  /** Commits the messages' effects, and must drop repeats. May return those that it refused, and left no trace of. */
  handle(messages: Message[]): Promise<Map<Message, Fault>> | Promise<void>;
}

/** Takes batch after batch through a consumer, until the loop's signal aborts. */
export async function consumeAll<Message>(
  loop: Loop,
  feed: Feed,
  limit: BatchLimit,
  consumer: Consumer<Message>,
): Promise<void> {
  while (true) {
    await feed.waitForDeliveries(loop.signal);
    if (loop.signal.aborted) return;
    const deliveries = feed.take(limit.size);
    if (deliveries.length > 0) await consumeBatch(loop, feed, deliveries, consumer);
  }
}

/**
 * Takes a batch through its consumer and acknowledges it. A bad record is set aside and the rest commits; an outage
 * is waited out. Returns without acknowledging only if the process is stopping, so the batch will come again.
 */
export async function consumeBatch<Message>(
  loop: Loop,
  feed: Feed,
  deliveries: Delivery[],
  consumer: Consumer<Message>,
): Promise<void> {
  const patiently = <Result>(work: () => Promise<Result>): Promise<Result> => waitOutOutages(loop, work);
  const faults = new Map<Delivery, Fault>();
  const sound: { delivery: Delivery; message: Message }[] = [];
  const setAside = (delivery: Delivery, fault: Fault): void => void faults.set(delivery, fault);

  try {
    for (const delivery of await patiently(() => feed.withoutLettered(deliveries))) {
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
    const dead = deliveries.flatMap((record) => {
      const { fault: cause, code = 'UNDECODABLE' } = faults.get(record) ?? {};
      return cause === undefined ? [] : { record, code, cause };
    });
    await patiently(() => feed.settle(deliveries, dead));
  } catch (error) {
    // Anything else is a bug. Going on would skip this batch, so it must end the process.
    if (!loop.signal.aborted) throw error;
  }
}
