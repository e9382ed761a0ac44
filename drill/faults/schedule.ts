import { Dice } from '../../test/engine/random/dice.js';
import type { KindName } from './kinds.js';
import type { Options } from './options.js';

export interface Planned {
  kind: KindName;
  /** Chooses among the kind's victims. */
  choice: number;
  /** It waits until so many cases have begun. */
  afterCases: number;
  /** A further wait, so that faults do not keep step with heartbeats and renewals. */
  delayMs: number;
}

/** Deals the kinds like a pack of cards, so that none comes again before all have come. */
export function scheduleOf({ seed, cases, faults, kinds: chosen }: Options): Planned[] {
  const dice = new Dice(seed);
  const pack: KindName[] = [];
  return Array.from({ length: faults }, (_, index) => {
    if (pack.length === 0) pack.push(...chosen);
    const [kind] = pack.splice(dice.below(pack.length), 1) as [KindName];
    const afterCases = Math.floor((cases * (index + 1)) / (faults + 1));
    // Six, because there are two of each process and three brokers.
    return { kind, choice: dice.below(6), afterCases, delayMs: dice.below(1000) };
  });
}
