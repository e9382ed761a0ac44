import { finishPage, leasePage, rebuildPage } from '../../store/lists/rebuilds.js';
import type { Store } from '../../store/store.js';
import { type Loop, pause, repeat } from '../service.js';

const lookEveryMs = 1000;

/** Works on the latest rebuild, page by page. Its place is stored, so any process goes on where another was killed. */
export function rebuildOnRequest(store: Store, loop: Loop): Promise<void> {
  return repeat(loop, lookEveryMs, async () => {
    const page = await leasePage(store.lists);
    if (!page) return 'done';
    const startedAt = performance.now();
    const progress = await rebuildPage(store, page);
    for (const { caseId, error } of progress.failures) {
      loop.log.error({ caseId, cause: error.message }, 'A case could not be written to the lists.');
    }
    // It rests as long as it has worked, so it slows down when the databases do. The lease is kept meanwhile.
    if (progress.lastId !== null) await pause(performance.now() - startedAt, loop.signal);
    await finishPage(store.lists, page, progress);
    return 'more';
  });
}
