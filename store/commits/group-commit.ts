import { BatchLimit } from './batch-limit.js';
import { isolateFaults } from './isolate-faults.js';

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
