import type { Logger } from 'pino';
import { unlistDeleted } from '../../store/lists/deletions.js';
import type { Store } from '../../store/store.js';
import type { OpenFeed } from '../feed.js';
import { type Loop, repeat, type Service, startLoops } from '../service.js';
import { project } from './projector.js';
import { rebuildOnRequest } from './rebuilder.js';

const unlistEveryMs = 2000;

/** The `lists` role. */
export function startLists(store: Store, openFeed: OpenFeed, log: Logger): Service {
  const feed = openFeed(store.topology.lists);
  const loops = (loop: Loop) => [
    project(store, loop, feed),
    rebuildOnRequest(store, loop),
    repeat(loop, unlistEveryMs, async () => ((await unlistDeleted(store)) ? 'more' : 'done')),
  ];
  return startLoops(log, loops, feed);
}
