import { advanceBatch, findRunningBatches } from '../store/batches/pages.js';
import type { Store } from '../store/store.js';
import { type Loop, pause, repeat } from './service.js';

const [idleMs, busyMs] = [250, 20];

/** Sends the pages of the running batches. All that it knows is in the database, so any processor can take over. */
export function sendBatches(store: Store, loop: Loop): Promise<void> {
  return repeat(loop, idleMs, async () => {
    const running = await findRunningBatches(store);
    if (running.length === 0) return 'done';
    for (const id of running) await advanceBatch(store, id);
    await pause(busyMs, loop.signal);
    return 'more';
  });
}
