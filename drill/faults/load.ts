import { setTimeout } from 'node:timers/promises';

const tickMs = 25;
/** When this many users wait for an answer, no more arrive. */
const mostAtOnce = 400;
/** However few cases are left, each fault meets some. */
const leastPerSecond = 10;
/** A load that has fallen behind catches up no faster than this, or the drill would measure overload. */
const mostHaste = 1.5;

/** Begins cases at a steady rate, whether or not the earlier ones have ended. */
export class Load {
  begun = 0;
  readonly #cases: number;
  readonly #plannedPerSecond: number;
  readonly #underWay = new Set<Promise<void>>();
  #perSecond = 0;
  #isEnding = false;

  constructor(cases: number, seconds: number) {
    this.#cases = cases;
    this.#plannedPerSecond = cases / seconds;
    this.spreadOver(seconds);
  }

  /** Sets the rate at which the remaining cases last this long. */
  spreadOver(seconds: number): void {
    const needed = (this.#cases - this.begun) / seconds;
    this.#perSecond = Math.max(leastPerSecond, Math.min(needed, this.#plannedPerSecond * mostHaste));
  }

  /** Until this is called the load goes on, even beyond its number of cases. */
  end(): void {
    this.#isEnding = true;
    this.#perSecond = Math.max(this.#perSecond, 200);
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
