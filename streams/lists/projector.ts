import type { CaseEventRecord } from '../../schemas/records.generated.js';
import { BatchLimit } from '../../store/batching.js';
import { projectEvents } from '../../store/lists/project.js';
import type { Store } from '../../store/store.js';
import { consumeAll } from '../consume.js';
import type { Feed } from '../feed.js';
import { type Loop, pause } from '../service.js';

/** No case waits for the lists. After a small batch, a rest lets more events share a commit, and supersede each other. */
const restMs = 50;

/** Writes case events to the lists until the loop's signal aborts. */
export function project(store: Store, loop: Loop, feed: Feed): Promise<void> {
  const limit = new BatchLimit();
  return consumeAll<CaseEventRecord>(loop, feed, limit, {
    decode: ({ value }) => store.codec.decode('case-event', value),
    async handle(events) {
      const hasCaughtUp = events.length < limit.size / 2;
      await limit.measure(events.length, () => projectEvents(store, events));
      if (hasCaughtUp) await pause(restMs, loop.signal);
    },
  });
}
