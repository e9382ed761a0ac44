import type { CaseState, StepLimits } from '../../engine/index.js';
import { lineOf } from '../../engine/state.js';

/** Leaves room for loops and retries inside the largest multi-instance. */
const REPEATS_PER_ITEM = 5;
const FEWEST_REPEATS = 50_000;
/** Each step reads every token, so a case that piles them up would take minutes to reach the other limit. */
const MAX_PILED_TOKENS = 2000;
const STEPS_BETWEEN_LOOKS = 500;

export class NeverRests extends Error {}

/** In production a case that never comes to rest just goes on. A test must end. One of these watches one action. */
export class Watchdog {
  readonly #counts = new Map<string, number>();
  readonly #maxRepeats: number;
  #steps = 0;

  constructor({ loopItems }: StepLimits) {
    this.#maxRepeats = Math.max(FEWEST_REPEATS, REPEATS_PER_ITEM * loopItems);
  }

  count(elementId: string, happening: 'was entered' | 'fired' | 'called its handler'): void {
    const key = `"${elementId}" ${happening}`;
    const count = (this.#counts.get(key) ?? 0) + 1;
    this.#counts.set(key, count);
    if (count > this.#maxRepeats) throw neverRests(`${key} over ${this.#maxRepeats} times`);
  }

  watch({ process: { tokens } }: CaseState): void {
    if (++this.#steps % STEPS_BETWEEN_LOOKS !== 0 || tokens.length <= MAX_PILED_TOKENS) return;
    const piled = tokens.filter(({ id }) => !lineOf(tokens, id).some(({ loop }) => loop));
    if (piled.length <= MAX_PILED_TOKENS) return;
    throw neverRests(`over ${MAX_PILED_TOKENS} tokens have piled up, the newest at "${piled.at(-1)?.elementKey}"`);
  }
}

const neverRests = (cause: string): NeverRests =>
  new NeverRests(`The case does not come to rest: ${cause}. Give the loop an exit, or advance the clock by less.`);
