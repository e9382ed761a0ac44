import { setTimeout } from 'node:timers/promises';
import type { Database } from '../store/database/database.js';
import { areAtRest, type Expectation } from '../store/views/at-rest.js';

const [quickestMs, slowestMs] = [10, 500];

interface Waiter extends Expectation {
  since: number;
  until: number;
  lookAt: number;
  release(): void;
}

/** Holds answers until their cases are at rest. Another process may move them, so it asks: one query for all who wait. */
export class Waiting {
  readonly #db: Database;
  readonly #waiters = new Set<Waiter>();
  #watching = false;
  #closed = false;

  constructor(db: Database) {
    this.#db = db;
  }

  untilAtRest(expectation: Expectation, timeoutMs: number): Promise<void> {
    if (this.#closed) return Promise.resolve();
    return new Promise((release) => {
      const since = performance.now();
      this.#waiters.add({ ...expectation, since, until: since + timeoutMs, lookAt: since, release });
      if (!this.#watching) void this.#watch();
    });
  }

  /** Lets everyone go, so that a shutdown need not wait for them. */
  close(): void {
    this.#closed = true;
    for (const waiter of this.#waiters) this.#release(waiter);
  }

  async #watch(): Promise<void> {
    this.#watching = true;
    while (this.#waiters.size > 0) {
      const now = performance.now();
      const due = [...this.#waiters].filter(({ lookAt }) => lookAt <= now);
      // Through an outage they wait on: their requests have been applied, so an error would be the wrong answer.
      const atRest = due.length > 0 ? await areAtRest(this.#db, due).catch(() => []) : [];
      for (const [index, waiter] of due.entries()) {
        if (atRest[index] || now >= waiter.until) this.#release(waiter);
        // Looking less often as the wait grows adds at most a tenth to it.
        else waiter.lookAt = Math.min(waiter.until, now + Math.min((now - waiter.since) / 10, slowestMs));
      }
      await setTimeout(quickestMs);
    }
    this.#watching = false;
  }

  #release(waiter: Waiter): void {
    this.#waiters.delete(waiter);
    waiter.release();
  }
}
