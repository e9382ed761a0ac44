/** Lets loops sleep until something may have changed. They look again when they wake. */
export class Wakeup {
  readonly #sleepers = new Set<() => void>();

  notify(): void {
    for (const wake of this.#sleepers) wake();
  }

  /** Also ends when the signal aborts, or after `timeoutMs`. */
  wait(signal: AbortSignal, timeoutMs?: number): Promise<void> {
    if (signal.aborted) return Promise.resolve();
    return new Promise((resolve) => {
      const wake = (): void => {
        this.#sleepers.delete(wake);
        signal.removeEventListener('abort', wake);
        clearTimeout(timer);
        resolve();
      };
      const timer = timeoutMs === undefined ? undefined : setTimeout(wake, timeoutMs);
      this.#sleepers.add(wake);
      signal.addEventListener('abort', wake);
    });
  }
}
