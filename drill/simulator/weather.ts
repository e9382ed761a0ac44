import type { Dice } from '../../test/engine/random/dice.js';

/** Each fault, and in how many of 1,000 opportunities it strikes when it is at its usual rate. */
const usualRates = {
  'crash before a commit': 12,
  'crash after a commit': 12,
  'connection lost in a transaction': 3,
  'answer to a commit lost': 25,
  'process frozen': 8,
  'process restarted': 4,
  'zombie worker': 150,
  'records relayed twice': 80,
  'offset commit lost': 80,
  'group rewound': 5,
  'two owners of a partition': 8,
  'request sent twice': 80,
  'handler failed': 120,
  'handler failed for good': 40,
  'handler hung': 60,
  'callback failed': 60,
  'spell of failing expressions': 4,
};

export type Fault = keyof typeof usualRates;
export const faults = Object.keys(usualRates) as Fault[];

/** One seed's mix of faults. Each leaves some out and makes others common, since one fault often hides another. */
export class Weather {
  isStormy = false;
  readonly #dice: Dice;
  readonly #rates: Map<Fault, number>;
  readonly #onStrike: (fault: Fault) => void;

  constructor(dice: Dice, onStrike: (fault: Fault) => void) {
    this.#dice = dice;
    this.#rates = new Map(faults.map((fault) => [fault, usualRates[fault] * dice.pick([0, 1, 1, 3])]));
    this.#onStrike = onStrike;
  }

  /** Ask only where the fault can happen, and then make it happen: each yes is counted. */
  strikes(fault: Fault): boolean {
    const strikes = this.isStormy && this.#dice.below(1000) < (this.#rates.get(fault) ?? 0);
    if (strikes) this.#onStrike(fault);
    return strikes;
  }
}
