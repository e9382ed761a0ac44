import { applyCommands } from '../../store/apply-commands.js';
import { type Command, fromRecord } from '../../store/commands.js';
import { BatchLimit } from '../../store/commits/batch-limit.js';
import type { Store } from '../../store/store.js';
import { consumeAll } from '../consume.js';
import type { Feed } from '../feed.js';
import type { Loop } from '../service.js';

/** Applies commands to their cases until the loop's signal aborts. */
export function processCommands(store: Store, loop: Loop, feed: Feed): Promise<void> {
  const limit = new BatchLimit();
  const replays = new WeakSet<Command>();
  return consumeAll<Command>(loop, feed, limit, {
    async decode({ value, isReplay }) {
      const decoded = await store.codec.decode('command', value);
      const command = 'fault' in decoded ? decoded : fromRecord(decoded.record);
      if (isReplay && 'record' in command) replays.add(command.record);
      return command;
    },
    subjectOf: ({ caseId, action }) => ({ namespace: store.db.namespace, caseId, commandType: action.type }),
    handle(commands) {
      const replayed = new Set(commands.flatMap((command) => (replays.has(command) ? command.id : [])));
      return limit.measure(commands.length, () => applyCommands(store, commands, replayed));
    },
  });
}
