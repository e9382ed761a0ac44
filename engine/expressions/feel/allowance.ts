import { ExpressionError } from '../expression.js';
import { isContext } from './values.js';

const MAX_MB = 128;
/** Roughly what V8 takes for each. feelin makes a scope for every round of a loop before it runs the first. */
const BYTES = { character: 2, item: 8, entry: 64, round: 400 };

/** What one evaluation may allocate, in all. FEEL runs on our own heap, and a loop could fill it within its time. */
export class Allowance {
  #leftBytes = MAX_MB * 2 ** 20;

  chargeRounds(count: number): void {
    this.#charge(count * BYTES.round);
  }

  /** For the value itself: its parts were there before. */
  chargeValue(value: unknown): void {
    if (typeof value === 'string') this.#charge(value.length * BYTES.character);
    else if (Array.isArray(value)) this.#charge(value.length * BYTES.item);
    else if (isContext(value)) this.#charge(Object.keys(value).length * BYTES.entry);
  }

  #charge(bytes: number): void {
    this.#leftBytes -= bytes;
    if (this.#leftBytes < 0) throw new ExpressionError(`it would use more than ${MAX_MB} MB of memory`);
  }
}
