import { DatabaseUnavailable } from './database/errors.js';

const targetMs = 50;
const [smallest, largest] = [100, 500];

/** Sizes batches so that a transaction takes about 50 ms, and no person waits long on a row that it has locked. */
export class BatchLimit {
  size = largest / 2;

  async measure<Result>(count: number, work: () => Promise<Result>): Promise<Result> {
    const startedAt = performance.now();
    const result = await work();
    // A small batch is mostly fixed cost, and says little about what a full one would take.
    if (count >= smallest) {
      const fitting = (count * targetMs) / (performance.now() - startedAt);
      this.size = Math.round(Math.min(largest, Math.max(smallest, (this.size + fitting) / 2)));
    }
    return result;
  }
}

/** Runs a batch. If it fails, halves it until the item at fault is alone, and sets that aside. The order is kept. */
export async function isolateFaults<Item>(
  items: Item[],
  run: (items: Item[]) => Promise<void>,
  setAside: (item: Item, error: Error) => Promise<void> | void,
): Promise<void> {
  try {
    if (items.length > 0) await run(items);
  } catch (error) {
    if (error instanceof DatabaseUnavailable) throw error;
    if (items.length === 1) return setAside(items[0] as Item, error as Error);
    const half = Math.ceil(items.length / 2);
    await isolateFaults(items.slice(0, half), run, setAside);
    await isolateFaults(items.slice(half), run, setAside);
  }
}

interface Waiting<Item, Result> {
  item: Item;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/** A batch that takes this long probably waits for a row that another process has locked. The next need not wait too. */
const stalledAfterMs = 250;
const mostAtOnce = 3;

/** Lets concurrent callers share a commit: what arrives while one batch runs goes into the next. Nothing lingers. */
export class GroupCommit<Item, Result> {
  readonly #run: (items: Item[]) => Promise<Result[]>;
  readonly #queue: Waiting<Item, Result>[] = [];
  readonly #limit = new BatchLimit();
  #running = 0;
  #stalled = 0;

  /** `run` returns one result for each item, in order. */
  constructor(run: (items: Item[]) => Promise<Result[]>) {
    this.#run = run;
  }

  add(item: Item): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.#queue.push({ item, resolve, reject });
      this.#startIfFree();
    });
  }

  #startIfFree(): void {
    if (this.#queue.length === 0 || this.#running > this.#stalled || this.#running >= mostAtOnce) return;
    this.#running++;
    // Not at once: the rest of this turn of the event loop often brings more.
    setImmediate(() => this.#runBatch());
  }

  async #runBatch(): Promise<void> {
    const batch = this.#queue.splice(0, this.#limit.size);
    let hasStalled = false;
    const watch = setTimeout(() => {
      hasStalled = true;
      this.#stalled++;
      this.#startIfFree();
    }, stalledAfterMs);
    try {
      await isolateFaults(
        batch,
        (part) => this.#commit(part),
        (waiting, error) => waiting.reject(error),
      );
    } catch (outage) {
      for (const waiting of [...batch, ...this.#queue.splice(0)]) waiting.reject(outage);
    }
    clearTimeout(watch);
    if (hasStalled) this.#stalled--;
    this.#running--;
    this.#startIfFree();
  }

  async #commit(batch: Waiting<Item, Result>[]): Promise<void> {
    const results = await this.#limit.measure(batch.length, () => this.#run(batch.map(({ item }) => item)));
    for (const [index, waiting] of batch.entries()) waiting.resolve(results[index] as Result);
  }
}
