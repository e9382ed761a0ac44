import { Wakeup } from '../wakeup.js';

/** How many more tasks this process may run. A slot is held from before a claim until its result is stored. */
export class Slots {
  readonly #size: number;
  readonly #freed = new Wakeup();
  #used = 0;

  constructor(size: number) {
    this.#size = size;
  }

  get free(): number {
    return this.#size - this.#used;
  }

  hold(count: number): void {
    this.#used += count;
  }

  release(count: number): void {
    this.#used -= count;
    this.#freed.notify();
  }

  /** Holds slots while `work` claims tasks for them, so that another pool does not claim for the same ones. */
  async reserve<Result>(count: number, work: () => Promise<Result>): Promise<Result> {
    this.hold(count);
    try {
      return await work();
    } finally {
      this.release(count);
    }
  }

  async waitForOne(signal: AbortSignal): Promise<void> {
    while (this.free <= 0 && !signal.aborted) await this.#freed.wait(signal);
  }

  async waitForAll(signal: AbortSignal): Promise<void> {
    while (this.#used > 0 && !signal.aborted) await this.#freed.wait(signal);
  }
}
