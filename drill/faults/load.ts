import { setTimeout } from 'node:timers/promises';
import type { Options } from './options.js';

const tickMs = 25;
/** When this many users wait for an answer, no more arrive. */
const mostAtOnce = 400;

/** Begins cases at a steady rate, whether or not the earlier ones have ended. */
export class Load {
  begun = 0;
  readonly #cases: number;
  readonly #perSecond: number;
  readonly #underWay = new Set<Promise<void>>();
  #isEnding = false;

  constructor({ cases, rate }: Pick<Options, 'cases' | 'rate'>) {
    this.#cases = cases;
    this.#perSecond = rate;
  }

  async untilBegun(cases: number, signal: AbortSignal): Promise<void> {
    while (this.begun < cases) await setTimeout(tickMs, undefined, { signal });
  }

  /** Until this is called the load goes on, even beyond its number of cases. */
  end(): void {
    this.#isEnding = true;
  }

  async run(
    begin: (number: number) => Promise<void>,
    signal: AbortSignal,
    fail: (error: Error) => void,
  ): Promise<void> {
    const wantsMore = () => !this.#isEnding || this.begun < this.#cases;
    for (let owed = 0, before = performance.now(); wantsMore() && !signal.aborted; await setTimeout(tickMs)) {
      const now = performance.now();
      owed += ((now - before) / 1000) * this.#perSecond;
      before = now;
      for (; owed >= 1; owed--) {
        if (this.#underWay.size >= mostAtOnce || !wantsMore()) continue;
        const journey: Promise<void> = begin(this.begun++)
          .catch(fail)
          .finally(() => this.#underWay.delete(journey));
        this.#underWay.add(journey);
      }
    }
    await Promise.all(this.#underWay);
  }
}
