import { applyCommands } from '../store/apply-commands.js';
import { BatchLimit } from '../store/batching.js';
import { type Command, fromRecord } from '../store/commands.js';
import type { Store } from '../store/store.js';
import { consumeAll } from './consume.js';
import type { Feed } from './feed.js';
import type { Loop } from './service.js';

/** Applies commands to their cases until the loop's signal aborts. */
export function processCommands(store: Store, loop: Loop, feed: Feed): Promise<void> {
  const limit = new BatchLimit();
  return consumeAll<Command>(loop, feed, limit, {
    async decode({ value }) {
      const decoded = await store.codec.decode('command', value);
      return 'fault' in decoded ? decoded : fromRecord(decoded.record);
    },
    handle: (commands) => limit.measure(commands.length, () => applyCommands(store, commands)),
  });
}
