import { setTimeout } from 'node:timers/promises';

const [quickestMs, slowestMs] = [10, 500];

interface Waiter<Wish> {
  wish: Wish;
  since: number;
  until: number;
  lookAt: number;
  release(isMet: boolean): void;
}

/** Holds answers until their wishes are met. Another process may meet them, so it asks: one look for all who wait. */
export class Waiting<Wish> {
  readonly #areMet: (wishes: Wish[]) => Promise<boolean[]>;
  readonly #waiters = new Set<Waiter<Wish>>();
  #watching = false;
  #closed = false;

  constructor(areMet: (wishes: Wish[]) => Promise<boolean[]>) {
    this.#areMet = areMet;
  }

  /** Tells whether it was met in time. */
  until(wish: Wish, timeoutMs: number): Promise<boolean> {
    if (this.#closed) return Promise.resolve(false);
    return new Promise((release) => {
      const since = performance.now();
      this.#waiters.add({ wish, since, until: since + timeoutMs, lookAt: since, release });
      if (!this.#watching) void this.#watch();
    });
  }

  /** Lets everyone go, so that a shutdown need not wait for them. */
  close(): void {
    this.#closed = true;
    for (const waiter of this.#waiters) this.#release(waiter, false);
  }

  async #watch(): Promise<void> {
    this.#watching = true;
    while (this.#waiters.size > 0) {
      const now = performance.now();
      const due = [...this.#waiters].filter(({ lookAt }) => lookAt <= now);
      // Through an outage they wait on: their requests have been applied, so an error would be the wrong answer.
      const met = due.length > 0 ? await this.#areMet(due.map(({ wish }) => wish)).catch(() => []) : [];
      for (const [index, waiter] of due.entries()) {
        if (met[index] || now >= waiter.until) this.#release(waiter, met[index] ?? false);
        // Looking less often as the wait grows adds at most a tenth to it.
        else waiter.lookAt = Math.min(waiter.until, now + Math.min((now - waiter.since) / 10, slowestMs));
      }
      await setTimeout(quickestMs);
    }
    this.#watching = false;
  }

  #release(waiter: Waiter<Wish>, isMet: boolean): void {
    this.#waiters.delete(waiter);
    waiter.release(isMet);
  }
}
