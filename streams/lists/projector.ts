import type { CaseEventRecord } from '../../schemas/records.generated.js';
import { projectEvents } from '../../store/lists/project.js';
import type { Store } from '../../store/store.js';
import { consumeAll } from '../consume.js';
import type { Feed } from '../feed.js';
import { type Loop, pause } from '../service.js';

/** No case waits for the lists, or for their rows. In a large batch, most events are superseded by a later one. */
const limit = { size: 2000 };
/** So after a small batch it rests: the longer, the busier it is. */
const restAfter = (workedMs: number): number => Math.min(250, Math.max(50, 10 * workedMs));

/** Writes case events to the lists until the loop's signal aborts. */
export function project(store: Store, loop: Loop, feed: Feed): Promise<void> {
  return consumeAll<CaseEventRecord>(loop, feed, limit, {
    decode: ({ value }) => store.codec.decode('case-event', value),
    async handle(events) {
      const startedAt = performance.now();
      await projectEvents(store, events);
      if (events.length < limit.size / 2) await pause(restAfter(performance.now() - startedAt), loop.signal);
    },
  });
}
