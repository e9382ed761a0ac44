import { expect, test } from 'vitest';
import { addDuration, DAY_MS, parseDuration, parseFixedMs } from '../../engine/time/duration.js';
import { show } from './firings.js';

test.each([
  ['P1Y2M3W4DT5H6M7S', 14, 25, 18_367_000],
  ['PT0S', 0, 0, 0],
  ['PT36H', 0, 0, 129_600_000],
  ['PT1.1S', 0, 0, 1100],
  ['PT0,5H', 0, 0, 1_800_000],
  ['PT0.0001S', 0, 0, 1],
  ['pt15m', 0, 0, 900_000],
  ['-P1DT1S', 0, -1, -1000],
  ['PT-1M-30S', 0, 0, -90_000],
])('%s is %i months, %i days and %i ms', (text, months, days, ms) => {
  expect(parseDuration(text)).toEqual({ months, days, ms });
});

test.each(['', 'P', 'PT', 'P1DT', 'P1H', 'PT1D', 'P1D1M', 'P1.5D', '15M', 'P2000Y'])(
  '"%s" is not a duration',
  (text) => {
    expect(parseDuration(text)).toBeUndefined();
  },
);

test('a fixed duration has days of 24 hours, no months, and is not negative', () => {
  expect(['P1WT1S', 'PT0S', 'P1M', '-PT1S'].map(parseFixedMs)).toEqual([7 * DAY_MS + 1000, 0, undefined, undefined]);
});

test.each([
  ['2030-01-31T09:00', 'P1M', 'UTC', '2030-02-28T09:00'],
  ['2030-01-31T09:00', 'P1M1D', 'UTC', '2030-03-01T09:00'],
  ['2028-02-29T09:00', 'P1Y', 'UTC', '2029-02-28T09:00'],
  ['2030-03-31T09:00', '-P1M', 'UTC', '2030-02-28T09:00'],
  ['2030-02-28T20:00', 'P1M', 'UTC', '2030-03-28T20:00'],
  ['2030-02-28T20:00', 'P1M', 'Asia/Tokyo', '2030-03-31T20:00'],
])('%s and %s in %s is %s', (start, text, timeZone, expected) => {
  const duration = parseDuration(text);

  expect(duration && show(addDuration(Date.parse(`${start}Z`), duration, timeZone))).toBe(expected);
});
