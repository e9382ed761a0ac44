import type { CaseFile } from '../../store/cases/case-file.js';
import { type Fetch, Fetches, type LockedTask } from '../../store/external/fetches.js';
import { isFetchable } from '../../store/external/offers.js';
import type { Store } from '../../store/store.js';
import { Waiting } from '../waiting.js';

/** How soon a task is seen that another process has offered. One statement looks for all who wait. */
const lookEveryMs = 100;
/** Even a fetch that does not wait should not come back empty just because another was quicker. */
const shortestTryMs = 1000;

/** Holds a worker's fetch until there is a task for it. Only as many are woken as there are tasks. */
export class LongPolls {
  readonly #fetches: Fetches;
  readonly #waiting: Waiting<Fetch>;
  #isClosed = false;

  constructor(store: Store) {
    this.#fetches = new Fetches(store);
    this.#waiting = new Waiting((fetches) => this.#fetches.wouldGetAny(fetches), lookEveryMs, lookEveryMs);
    store.hints.on('changed', (files) => {
      const types = typesOfferedIn(files.values());
      if (types.size > 0)
        this.#waiting.nudge(({ search }) => search.topics.some(({ taskType }) => types.has(taskType)));
    });
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  /** `readmit` throws if the worker has lost its right while it waited. */
  async fetch(fetch: Fetch, timeoutMs: number, readmit: () => Promise<unknown>): Promise<LockedTask[]> {
    const deadline = performance.now() + timeoutMs;
    while (!this.#isClosed) {
      const tasks = await this.#fetches.lock(fetch, Math.max(deadline, performance.now() + shortestTryMs));
      const leftMs = deadline - performance.now();
      if (tasks.length > 0 || leftMs <= 0 || !(await this.#waiting.until(fetch, leftMs, fetch.signal))) return tasks;
      await readmit();
    }
    return [];
  }

  close(): void {
    this.#isClosed = true;
    this.#waiting.close();
  }
}

function typesOfferedIn(files: Iterable<CaseFile>): Set<string> {
  const types = new Set<string>();
  for (const { changes } of files)
    for (const task of changes.tasks) if (isFetchable(task)) types.add(task.spec.taskType);
  return types;
}
