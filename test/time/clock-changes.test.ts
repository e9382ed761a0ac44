import { describe, expect, test } from 'vitest';
import { nextTimer, scheduleAfter, scheduleAt, scheduleEvery } from '../../engine/time/schedule.js';
import { firings, show } from './firings.js';

const timeZone = 'Europe/Berlin';
const in2030 = (times: string) => times.split(' ').map((time) => `2030-${time}`);
const cycleInBerlin = (text: string, now: string) =>
  firings(scheduleEvery(text, 'quartz'), `2030-${now}`, { timeZone, limit: 3 });

describe('when Berlin skips from 02:00 to 03:00, on 31 March at 01:00 UTC', () => {
  test('02:30 is 03:30', () => {
    expect(firings(scheduleAt('2030-03-31T02:30'), '2030-01-01T00:00', { timeZone })).toEqual(['2030-03-31T01:30']);
  });

  test.each([
    ['P1D', '2030-03-31T07:00'],
    ['PT24H', '2030-03-31T08:00'],
    ['P1DT1H', '2030-03-31T08:00'],
  ])('%s from 08:00 UTC the day before ends at %s', (text, due) => {
    expect(firings(scheduleAfter(text), '2030-03-30T08:00', { timeZone })).toEqual([due]);
  });

  test.each([
    ['0 30 2 * * ?', '03-30T00:00', '03-30T01:30 03-31T01:30 04-01T00:30'],
    ['0 30 2 * * ?', '03-31T01:10', '03-31T01:30 04-01T00:30 04-02T00:30'],
    ['0 30 2,3 * * ?', '03-31T00:00', '03-31T01:30 04-01T00:30 04-01T01:30'],
    ['0 * * * * ?', '03-31T00:58', '03-31T00:59 03-31T01:00 03-31T01:01'],
    ['0 0 9 1 * ?', '02-15T00:00', '03-01T08:00 04-01T07:00 05-01T07:00'],
    ['R/2030-03-30T02:30/P1D', '03-01T00:00', '03-30T01:30 03-31T01:30 04-01T00:30'],
    ['R/PT1H', '03-30T23:30', '03-31T00:30 03-31T01:30 03-31T02:30'],
  ])('%s, set at %s, is due at %s', (text, now, due) => {
    expect(cycleInBerlin(text, now)).toEqual(in2030(due));
  });
});

describe('when Berlin goes back from 03:00 to 02:00, on 27 October at 01:00 UTC', () => {
  test.each([
    ['2030-10-27T02:30', '2030-10-27T00:30'],
    ['2030-10-27T02:30+01:00[Europe/Berlin]', '2030-10-27T01:30'],
    ['PT10M', '2030-10-27T01:20'],
  ])('%s, set at the second 02:10, is %s', (text, due) => {
    expect(firings(scheduleAt(text), '2030-10-27T01:10', { timeZone })).toEqual([due]);
  });

  test.each([
    ['0 30 2 * * ?', '10-26T00:00', '10-26T00:30 10-27T00:30 10-28T01:30'],
    ['0 30 2 * * ?', '10-27T01:10', '10-28T01:30 10-29T01:30 10-30T01:30'],
    ['0 0,30 2 * * ?', '10-26T12:00', '10-27T00:00 10-27T00:30 10-28T01:00'],
    ['0 * * * * ?', '10-27T00:58', '10-27T00:59 10-27T01:00 10-27T01:01'],
    ['0 0/30 0-5 * * ?', '10-27T00:00', '10-27T00:30 10-27T01:00 10-27T01:30'],
    ['@hourly', '10-26T23:30', '10-27T00:00 10-27T01:00 10-27T02:00'],
    ['R/2030-10-26T02:30/P1D', '10-01T00:00', '10-26T00:30 10-27T00:30 10-28T01:30'],
  ])('%s, set at %s, is due at %s', (text, now, due) => {
    expect(cycleInBerlin(text, now)).toEqual(in2030(due));
  });

  test('a daily cron that fires late, in the repeated hour, does not fire again that day', () => {
    const timer = scheduleEvery('0 30 2 * * ?', 'quartz')?.({ now: Date.parse('2030-10-26T12:00Z'), timeZone });

    const next = timer?.cycle && nextTimer(timer.cycle, Date.parse('2030-10-27T01:10Z'));

    expect(next && show(next.dueAt)).toBe('2030-10-28T01:30');
  });
});

test("a cycle keeps the zone that its start names, and not the timer's", () => {
  const schedule = scheduleEvery('R3/2030-03-09T09:00-05:00[America/New_York]/P1D', 'spring');

  expect(firings(schedule, '2030-01-01T00:00', { timeZone })).toEqual(in2030('03-09T14:00 03-10T13:00 03-11T13:00'));
});

test('a daily cron fires on a day that has no midnight', () => {
  const due = firings(scheduleEvery('@daily', 'spring'), '2024-09-07T00:00', { timeZone: 'America/Santiago' });

  expect(due).toEqual(['2024-09-07T04:00', '2024-09-08T04:00', '2024-09-09T03:00', '2024-09-10T03:00']);
});
