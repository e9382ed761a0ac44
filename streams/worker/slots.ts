import { Wakeup } from '../wakeup.js';

/** Counts how many more of something may run at once. */
export class Slots {
  readonly #size: number;
  readonly #freed = new Wakeup();
  readonly #onRelease: (() => void) | undefined;
  #used = 0;
  #room: AbortController | undefined;

  constructor(size: number, onRelease?: () => void) {
    this.#size = size;
    this.#onRelease = onRelease;
  }

  get free(): number {
    return Math.max(0, this.#size - this.#used);
  }

  hold(count: number): void {
    this.#used += count;
  }

  release(count: number): void {
    if (count === 0) return;
    this.#used -= count;
    this.#freed.notify();
    this.#onRelease?.();
  }

  /** Holds one while `work` runs. If one is free, it is taken before this returns: so no `await` comes first. */
  async use<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    while (this.free === 0 && !signal.aborted) await this.#freed.wait(signal);
    this.hold(1);
    return work().finally(() => this.release(1));
  }

  async waitForOne(signal: AbortSignal): Promise<void> {
    while (this.free === 0 && !signal.aborted) await this.#freed.wait(signal);
  }

  async waitForAll(signal: AbortSignal): Promise<void> {
    while (this.#used > 0 && !signal.aborted) await this.#freed.wait(signal);
  }

  /** Ends another wait as soon as a slot is free, or `signal` aborts. */
  signalOfRoom(signal: AbortSignal): AbortSignal {
    if (this.#room && !this.#room.signal.aborted) return this.#room.signal;
    const room = new AbortController();
    this.#room = room;
    void this.waitForOne(signal).then(() => room.abort());
    return room.signal;
  }
}
