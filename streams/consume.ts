import type { Span } from '@opentelemetry/api';
import type { Decoded, Fault } from '../schemas/codec.js';
import type { BatchLimit } from '../store/commits/batch-limit.js';
import { isolateFaults } from '../store/commits/isolate-faults.js';
import { messagingSpan, type Subject } from '../store/telemetry/attributes.js';
import { endSpan, startSpan, traceparentOf } from '../store/telemetry/spans.js';
import { type Spanned, traceparentIn } from '../store/telemetry/traceparent.js';
import type { Delivery, Feed } from './feed.js';
import { type Loop, waitOutOutages } from './service.js';

export interface Consumer<Message> {
  /** Gives nothing for a record that is of no interest. Throws only during an outage. */
  decode(delivery: Delivery): Promise<Decoded<Message> | undefined>;
  /** Commits the messages' effects, and must drop repeats. May return those that it refused, and left no trace of. */
  handle(messages: Message[]): Promise<Map<Message, Fault>> | Promise<void>;
  /** With this, each record gets a span that says so much of it, and its message that span's `traceparent`. */
  subjectOf?(message: Message): Subject;
}

/** Takes batch after batch through a consumer, until the loop's signal aborts. */
export async function consumeAll<Message>(
  loop: Loop,
  feed: Feed,
  limit: Pick<BatchLimit, 'size'>,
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
  const spans = new Map<Delivery, Span>();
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
      else {
        sound.push({ delivery, message: decoded.record });
        const span = spanOf(delivery, decoded.record, consumer);
        if (span) spans.set(delivery, span);
      }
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
    for (const [delivery, span] of spans) endSpan(span, faults.get(delivery)?.code);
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

function spanOf<Message>(delivery: Delivery, message: Message, { subjectOf }: Consumer<Message>): Span | undefined {
  if (!subjectOf) return undefined;
  const span = startSpan(() => ({
    ...messagingSpan('process', delivery, subjectOf(message)),
    parent: traceparentIn(delivery),
  }));
  if (span) (message as Spanned).traceparent = traceparentOf(span);
  return span;
}
