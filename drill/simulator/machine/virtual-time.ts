import crypto from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';
import FakeTimers from '@sinonjs/fake-timers';
import type { Dice } from '../../../test/engine/random/dice.js';

export type Clock = FakeTimers.Clock;

/**
 * Takes over this process's clocks and timers for good. PGlite asks JavaScript for the time, so `now()` follows.
 * Immediates stay real: they run in the order in which they were set.
 */
export function takeOverTime(): Clock {
  const clock = FakeTimers.install({
    now: new Date('2026-01-05T09:00:00Z'),
    toFake: ['Date', 'performance', 'setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'],
  });
  AbortSignal.timeout = (ms) => {
    const timeout = new AbortController();
    setTimeout(() => timeout.abort(), ms);
    return timeout.signal;
  };
  syncBuiltinESMExports();
  return clock;
}

/** From now on ids and jitter come from these dice. */
export function takeOverChance(dice: Dice): void {
  const hex = (digits: number): string => Array.from({ length: digits }, () => dice.below(16).toString(16)).join('');
  Math.random = () => dice.below(2 ** 32) / 2 ** 32;
  crypto.randomUUID = () => `${hex(8)}-${hex(4)}-4${hex(3)}-8${hex(3)}-${hex(12)}`;
  syncBuiltinESMExports();
}

/** Lets the product run until all of it waits for something that only the simulator can give. */
export async function settle(): Promise<void> {
  // A group commit puts its batch off for one turn of the event loop.
  await new Promise(setImmediate);
  await new Promise(setImmediate);
}
