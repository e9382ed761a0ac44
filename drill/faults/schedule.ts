import { Dice } from '../../test/engine/random/dice.js';
import { type KindName, kinds } from './kinds.js';
import type { Options } from './options.js';

export interface Planned {
  kind: KindName;
  /** Chooses among the kind's victims. */
  choice: number;
  /** The calm before it, so that faults do not keep step with heartbeats and renewals. */
  delayMs: number;
}

/** Deals the kinds like a pack of cards, so that none comes again before all have come. */
export function scheduleOf({ seed, faults, kinds: chosen }: Pick<Options, 'seed' | 'faults' | 'kinds'>): Planned[] {
  const dice = new Dice(seed);
  const pack: KindName[] = [];
  return Array.from({ length: faults }, () => {
    if (pack.length === 0) pack.push(...chosen);
    const [kind] = pack.splice(dice.below(pack.length), 1) as [KindName];
    // Six, because there are two of each process and three brokers.
    return { kind, choice: dice.below(6), delayMs: dice.below(1000) };
  });
}

export const secondsOf = (schedule: Planned[]): number =>
  schedule.reduce((sum, { kind }) => sum + kinds[kind].takesSeconds, 0);
