interface Waiter<Wish> {
  wish: Wish;
  since: number;
  until: number;
  lookAt: number;
  isNudged?: boolean;
  release(isMet: boolean): void;
}

/** Holds answers until their wishes are met. Another process may meet them, so it asks: one look for all who wait. */
export class Waiting<Wish> {
  readonly #areMet: (wishes: Wish[]) => Promise<boolean[]>;
  readonly #quickestMs: number;
  readonly #slowestMs: number;
  readonly #waiters = new Set<Waiter<Wish>>();
  #watching = false;
  #closed = false;
  #endRest: (() => void) | undefined;

  constructor(areMet: (wishes: Wish[]) => Promise<boolean[]>, quickestMs = 10, slowestMs = 500) {
    this.#areMet = areMet;
    this.#quickestMs = quickestMs;
    this.#slowestMs = slowestMs;
  }

  /** Tells whether it was met in time. */
  until(wish: Wish, timeoutMs: number, signal?: AbortSignal): Promise<boolean> {
    if (this.#closed || signal?.aborted) return Promise.resolve(false);
    return new Promise((resolve) => {
      const since = performance.now();
      const giveUp = () => this.#release(waiter, false);
      function release(isMet: boolean): void {
        signal?.removeEventListener('abort', giveUp);
        resolve(isMet);
      }
      const waiter = { wish, since, until: since + timeoutMs, lookAt: since, release };
      signal?.addEventListener('abort', giveUp);
      this.#waiters.add(waiter);
      if (!this.#watching) void this.#watch();
    });
  }

  /** Looks at once for those whose wish has probably just been met. */
  nudge(isLikely: (wish: Wish) => boolean): void {
    for (const waiter of this.#waiters) {
      if (!isLikely(waiter.wish)) continue;
      waiter.isNudged = true;
      this.#endRest?.();
    }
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
      const due = [...this.#waiters].filter(({ lookAt, isNudged }) => isNudged || lookAt <= now);
      for (const waiter of due) waiter.isNudged = false;
      // Through an outage they wait on: their requests have been applied, so an error would be the wrong answer.
      const met = due.length > 0 ? await this.#areMet(due.map(({ wish }) => wish)).catch(() => []) : [];
      for (const [index, waiter] of due.entries()) {
        if (met[index] || now >= waiter.until) this.#release(waiter, met[index] ?? false);
        // Looking less often as the wait grows adds at most a tenth to it.
        else waiter.lookAt = Math.min(waiter.until, now + Math.min((now - waiter.since) / 10, this.#slowestMs));
      }
      if (![...this.#waiters].some(({ isNudged }) => isNudged)) await this.#rest();
    }
    this.#watching = false;
  }

  #rest(): Promise<void> {
    return new Promise((end) => {
      this.#endRest = end;
      setTimeout(end, this.#quickestMs);
    });
  }

  #release(waiter: Waiter<Wish>, isMet: boolean): void {
    this.#waiters.delete(waiter);
    waiter.release(isMet);
  }
}
