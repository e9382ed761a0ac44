import type { Logger } from 'pino';
import { unlistDeleted } from '../../store/lists/deletions.js';
import type { Store } from '../../store/store.js';
import type { OpenFeed } from '../feed.js';
import { loopStopper, repeat, type Service } from '../service.js';
import { project } from './projector.js';
import { rebuildOnRequest } from './rebuilder.js';

const unlistEveryMs = 2000;

/** The `lists` role. */
export function startLists(store: Store, openFeed: OpenFeed, log: Logger): Service {
  const stopping = loopStopper();
  const loop = { log, signal: stopping.signal };
  const feed = openFeed(store.topology.lists);
  const running = Promise.all([
    project(store, loop, feed),
    rebuildOnRequest(store, loop),
    repeat(loop, unlistEveryMs, async () => ((await unlistDeleted(store)) ? 'more' : 'done')),
  ]);

  return {
    notReady: () => feed.notReady(),
    async stop() {
      stopping.abort();
      await running;
      await feed.close();
    },
  };
}
