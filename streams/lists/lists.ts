import type { Logger } from 'pino';
import type { Store } from '../../store/store.js';
import type { OpenFeed } from '../feed.js';
import { loopStopper, type Service } from '../service.js';
import { project } from './projector.js';
import { rebuildOnRequest } from './rebuilder.js';

/** The `lists` role. */
export function startLists(store: Store, openFeed: OpenFeed, log: Logger): Service {
  const stopping = loopStopper();
  const loop = { log, signal: stopping.signal };
  const feed = openFeed(store.topology.lists);
  const running = Promise.all([project(store, loop, feed), rebuildOnRequest(store, loop)]);

  return {
    notReady: () => feed.notReady(),
    async stop() {
      stopping.abort();
      await running;
      await feed.close();
    },
  };
}
