import { join } from 'node:path';
import { DataFolder, dataPathOf } from '../data-folder.js';
import type { Lifetime } from '../lifetime.js';
import { readSharedSettings } from '../settings/settings.js';
import type { DevOptions } from './dev.types.js';

interface OwnStack {
  /** Absent when embedded. */
  settings?: Record<string, string>;
  /** Resolves when the command is asked to stop, and throws if a server dies first. */
  untilEnd(): Promise<void>;
}

/** The servers outlive a reload, so their folder has a lock of its own. */
export async function startOwnStack(options: DevOptions, { signal, defer, untilStopped }: Lifetime): Promise<OwnStack> {
  if (options.stack === 'embedded') return { untilEnd: untilStopped };
  const given = readSharedSettings(process.env);
  const folder = new DataFolder(join(dataPathOf(given, options.project), 'stack'));
  const { startStack } = await import('../stack/index.js');
  const stack = await startStack({ dataDir: folder.pathOf('.'), onProgress: console.log, signal });
  defer(stack.stop);
  return {
    settings: given.RELAY === 'poller' ? { ...stack.settings, CASELINE_RELAY: given.RELAY } : stack.settings,
    async untilEnd() {
      const failure = await Promise.race([untilStopped(), stack.failed]);
      if (failure) throw failure;
    },
  };
}
