import { isolateFaults } from '../store/batching.js';
import { advanceBroadcasts, findBroadcasts } from '../store/messages/broadcasts.js';
import type { Store } from '../store/store.js';
import { type Loop, pause, repeat } from './service.js';

const [idleMs, busyMs] = [200, 20];

/** Sends the pages of the signals that are for many cases. */
export function broadcastSignals(store: Store, loop: Loop): Promise<void> {
  return repeat(loop, idleMs, async () => {
    const names = await findBroadcasts(store.db);
    let hasFailed = false;
    await isolateFaults(
      names,
      async (some) => {
        for (const name of some) await advanceBroadcasts(store, name);
      },
      (signal, err) => {
        hasFailed = true;
        loop.log.error({ signal, err }, 'A signal could not be sent on, and will be tried again.');
      },
    );
    if (names.length === 0 || hasFailed) return 'done';
    await pause(busyMs, loop.signal);
    return 'more';
  });
}
