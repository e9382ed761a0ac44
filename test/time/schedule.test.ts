import { expect, test } from 'vitest';
import { NEVER, nextTimer, scheduleAfter, scheduleAt, scheduleEvery } from '../../engine/time/schedule.js';
import { firings, show } from './firings.js';

const NOW = '2030-01-10T09:00';

function cycleOf(text: string) {
  const cycle = scheduleEvery(text, 'quartz')?.({ now: Date.parse(`${NOW}Z`), timeZone: 'UTC' }).cycle;
  if (!cycle) throw new Error(`"${text}" does not repeat.`);
  return cycle;
}

test.each([
  ['2030-02-01T12:00+02:00', '2030-02-01T10:00'],
  ['2020-01-01', '2020-01-01T00:00'],
  ['P2D', '2030-01-12T09:00'],
])('the date %s is due at %s', (text, due) => {
  expect(firings(scheduleAt(text), NOW)).toEqual([due]);
});

test.each([
  ['PT15M', '2030-01-10T09:15'],
  ['-PT15M', '2030-01-10T08:45'],
  ['2030-02-01T00:00Z/P1D', '2030-02-02T00:00'],
  ['P1D/2030-02-01T00:00Z', '2030-02-01T00:00'],
  ['2030-02-01/2030-03-01', '2030-03-01T00:00'],
  ['2030-02-01', '2030-02-01T00:00'],
  ['R3/PT1H', '2030-01-10T10:00'],
  ['9999-01-01/P10Y', show(NEVER)],
])('the duration %s is due once, at %s', (text, due) => {
  expect(firings(scheduleAfter(text), NOW)).toEqual([due]);
});

test.each([
  ['R3/PT1H', '01-10T10:00 01-10T11:00 01-10T12:00'],
  ['R/P1W', '01-17T09:00 01-24T09:00 01-31T09:00 02-07T09:00'],
  ['R-1/P1D', '01-11T09:00 01-12T09:00 01-13T09:00 01-14T09:00'],
  ['R1/PT1H', '01-10T10:00'],
  ['R0/PT1H', '01-10T10:00'],
  ['R1/PT0S', '01-10T09:00'],
  ['PT1H', '01-10T10:00'],
  ['R3/2030-02-01T08:00Z/P1D', '02-01T08:00 02-02T08:00 02-03T08:00'],
  ['R2/2030-01-10T08:59Z/PT1H', '01-10T09:59 01-10T10:59'],
  ['R3/2030-01-08T12:00Z/P1D', '01-10T12:00 01-11T12:00'],
  ['R/1970-01-01T00:00Z/PT1M', '01-10T09:01 01-10T09:02 01-10T09:03 01-10T09:04'],
  ['R/2030-01-31T08:00Z/P1M', '01-31T08:00 02-28T08:00 03-31T08:00 04-30T08:00'],
  ['R/1030-01-31T08:00Z/P1M', '01-31T08:00 02-28T08:00 03-31T08:00 04-30T08:00'],
  ['R2/2030-02-01T08:00Z/2030-02-01T08:30Z', '02-01T08:00 02-01T08:30'],
  ['R/P1D/2030-01-12T18:00Z', '01-10T18:00 01-11T18:00 01-12T18:00'],
  ['R2/P1D/2030-02-12T18:00Z', '02-11T18:00 02-12T18:00'],
  ['R999999999/P1M/2030-03-31T18:00Z', '01-31T18:00 02-28T18:00 03-31T18:00'],
  ['R2/2030-02-01T08:00[America/Port-au-Prince]/P1D', '02-01T13:00 02-02T13:00'],
  ['R2/P1D/2030-02-02T08:00:00@US/Pacific', '02-01T16:00 02-02T16:00'],
])('the cycle %s is due at %s', (text, due) => {
  expect(firings(scheduleEvery(text, 'quartz'), NOW)).toEqual(due.split(' ').map((time) => `2030-${time}`));
});

test.each(['R2/2020-01-01/P1D', 'R/P1D/2020-01-01'])('the cycle %s is over, so it fires once, at once', (text) => {
  expect(firings(scheduleEvery(text, 'quartz'), NOW)).toEqual([NOW]);
});

test.each([
  ['R/PT1H', '2030-01-10T15:00'],
  ['R6/PT1H', '2030-01-10T15:00'],
  ['R5/PT1H', undefined],
  ['0 0 * * * ?', '2030-01-10T15:00'],
])('after firing hours late, at 14:30, %s is next due at %s', (text, due) => {
  const timer = nextTimer(cycleOf(text), Date.parse('2030-01-10T14:30Z'));

  expect(timer && show(timer.dueAt)).toBe(due);
});

test.each(['R/P1D', '@daily'])('%s ends with the calendar', (text) => {
  expect(nextTimer(cycleOf(text), NEVER - 1)?.dueAt).toBe(NEVER);
  expect(nextTimer(cycleOf(text), NEVER)).toBeUndefined();
});

test.each([
  '',
  'R',
  'R3',
  'R3/',
  'R/PT0S',
  'R3/-PT1H',
  'R/P1M-30D',
  'R-2/PT1H',
  'R3/2030-01-01',
  'R3/P1D/P1D',
  'R3/2030-02-30/P1D',
  'R3/2030-02-02/2030-02-01',
  'R3/2030-01-01/P1D/2030-02-01',
])('"%s" is no timer of any kind', (text) => {
  expect([scheduleAt(text), scheduleAfter(text), scheduleEvery(text, 'quartz')].filter(Boolean)).toEqual([]);
});

test('a cron expression is only a cycle, and a repeating interval is no date', () => {
  expect([scheduleAt('@daily'), scheduleAfter('@daily'), scheduleAt('R3/PT1H')].filter(Boolean)).toEqual([]);
});
