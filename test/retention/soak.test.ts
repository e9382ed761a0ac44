import { expect, test } from 'vitest';
import { hasGrown, MiB, trendsOf } from '../../drill/soak/flatness.js';

/** It fills for ten minutes, and from then on rises and falls. */
const sawtooth = (seconds: number) => Math.min(seconds, 600) + (seconds % 60);

const bloating = (from: number) => (seconds: number) => ({
  tables: { outbox: { rows: 9, bytes: from + 10_000 * seconds } },
});

function grownIn(changes: (seconds: number) => object): string[] {
  const samples = Array.from({ length: 360 }, (_, index) => 5 * (index + 1)).map((seconds) => ({
    seconds,
    cases: 10 * seconds,
    heapBytes: 60 * MiB,
    residentBytes: 200 * MiB,
    slotLagBytes: MiB,
    slotKeptBytes: 10 * MiB,
    tables: { outbox: { rows: 10 * sawtooth(seconds), bytes: 10_000 * sawtooth(seconds) } },
    ...changes(seconds),
  }));
  return trendsOf(samples)
    .filter(hasGrown)
    .map(({ name, unit }) => `${name} ${unit}`);
}

test.each([
  ['nothing in tables that fill and then stay level', () => ({}), []],
  ['a leak of a KiB a case', (seconds) => ({ heapBytes: 60 * MiB + 10_240 * seconds }), ['heap bytes']],
  ['a slot that stands still', (seconds) => ({ slotLagBytes: 100_000 * seconds }), ['slot lag bytes']],
  ['a row a second', (seconds) => ({ tables: { new: { rows: seconds, bytes: 0 } } }), ['new rows']],
  ['bloat', bloating(0), ['all tables bytes', 'outbox bytes']],
  ['bloat that is slow for the size of its table', bloating(20 * MiB), ['all tables bytes']],
])('the soak finds %s', (_, changes, grown) => {
  expect(grownIn(changes)).toEqual(grown);
});
