import type { Decoded } from '../../schemas/codec.js';
import { BatchLimit } from '../../store/commits/batch-limit.js';
import { idFrom } from '../../store/ids.js';
import { type Arrival, applyInbound, laneOf } from '../../store/inbound/apply-inbound.js';
import { intentOf } from '../../store/inbound/intent.js';
import { Overload } from '../../store/overload.js';
import { Refusal } from '../../store/refusal.js';
import type { Store } from '../../store/store.js';
import { type Consumer, consumeAll } from '../consume.js';
import type { Delivery, OpenFeed } from '../feed.js';
import { type Loop, pause } from '../service.js';
import type { Binding } from './bindings.js';
import { decodeRecord } from './decode-record.js';

const overloadPauseMs = 250;

/** Applies one binding's records until the loop's signal aborts. */
export async function readInbound(store: Store, loop: Loop, openFeed: OpenFeed, binding: Binding): Promise<void> {
  const limit = new BatchLimit();
  const consumer = inboundConsumer(store, loop, binding, limit);
  const feed = openFeed(binding.source);
  await consumeAll(loop, feed, limit, consumer);
  await feed.close();
}

export function inboundConsumer(
  store: Store,
  loop: Loop,
  binding: Binding,
  limit = new BatchLimit(),
): Consumer<Arrival> {
  const overload = new Overload(store);
  return {
    decode: (delivery) => arrivalOf(store, binding, delivery),
    subjectOf: () => ({ namespace: store.db.namespace }),
    async handle(arrivals) {
      // Where the API would refuse a start, a record can wait in its topic.
      for (const lane of new Set(arrivals.flatMap(({ intent }) => (intent.kind === 'start' ? laneOf(intent) : [])))) {
        while (!loop.signal.aborted && (await overload.isFull(lane))) await pause(overloadPauseMs, loop.signal);
      }
      return limit.measure(arrivals.length, () => applyInbound(store, binding.window, arrivals));
    },
  };
}

async function arrivalOf(store: Store, binding: Binding, delivery: Delivery): Promise<Decoded<Arrival> | undefined> {
  const decoded = await decodeRecord(store, delivery, binding.format, binding.keyFormat);
  if ('fault' in decoded) return decoded;
  try {
    const fields = binding.map(decoded.record);
    if (!fields) return undefined;
    const intent = intentOf(fields, store.policy.limits);
    const { topic, partition, offset, timestamp, isReplay = false } = delivery;
    // The timestamp counts too, because a topic that is made anew uses its offsets again.
    const identity =
      intent.id === undefined ? [topic, partition, offset, timestamp] : [binding.scopeOf(intent), intent.id];
    return { record: { id: idFrom(binding.window.binding, ...identity), timestamp, intent, isReplay } };
  } catch (error) {
    if (!(error instanceof Refusal)) return { code: 'UNMAPPABLE', fault: (error as Error).message };
    return {
      code: error.code === 'DATA_TOO_LARGE' ? 'TOO_LARGE' : 'UNMAPPABLE',
      fault: `${error.message} ${error.fix}`,
    };
  }
}
