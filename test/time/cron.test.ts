import { expect, test } from 'vitest';
import { countsWeekdaysByNumber } from '../../engine/time/cron.js';
import { NEVER, scheduleEvery } from '../../engine/time/schedule.js';
import { firings, show } from './firings.js';

const TUESDAY = '2030-01-01T00:00';
const in2030 = (times: string) => times.split(' ').map((time) => `2030-${time}`);
const daysOf = (cron: string, dialect: 'quartz' | 'spring') =>
  firings(scheduleEvery(`0 0 12 ${cron}`, dialect), TUESDAY, { limit: 3 }).map((time) => time.slice(0, 10));

test.each([
  ['* * * * * ?', '01-01T00:00:01 01-01T00:00:02 01-01T00:00:03'],
  ['0 0/25 * * * ?', '01-01T00:25 01-01T00:50 01-01T01:00'],
  ['0 /25 * * * ?', '01-01T00:25 01-01T00:50 01-01T01:00'],
  ['0 10-30/15 9 * * ?', '01-01T09:10 01-01T09:25 01-02T09:10'],
  ['0 0 22-2/2 * * ?', '01-01T02:00 01-01T22:00 01-02T00:00'],
  ['0  0 18,06 * * *', '01-01T06:00 01-01T18:00 01-02T06:00'],
  ['0 0 0 1 nov-feb ? *', '02-01T00:00 11-01T00:00 12-01T00:00'],
  ['@hourly', '01-01T01:00 01-01T02:00 01-01T03:00'],
  ['@daily', '01-02T00:00 01-03T00:00 01-04T00:00'],
  ['@weekly', '01-06T00:00 01-13T00:00 01-20T00:00'],
  ['@Monthly', '02-01T00:00 03-01T00:00 04-01T00:00'],
])('in both dialects, %s is due at %s', (cron, due) => {
  expect(firings(scheduleEvery(cron, 'quartz'), TUESDAY, { limit: 3 })).toEqual(in2030(due));
  expect(firings(scheduleEvery(cron, 'spring'), TUESDAY, { limit: 3 })).toEqual(in2030(due));
});

test.each([
  ['31 * ?', '01-31 03-31 05-31'],
  ['*/20 * ?', '01-01 01-21 02-01'],
  ['L * ?', '01-31 02-28 03-31'],
  ['L-3 * ?', '01-28 02-25 03-28'],
  ['L-30 * ?', '01-01 03-01 05-01'],
  ['15,L * ?', '01-15 01-31 02-15'],
  ['LW 3,8,9 ?', '03-29 08-30 09-30'],
  ['L-1W 3,4,9 ?', '03-29 04-29 09-30'],
  ['15W 6,7,9 ?', '06-14 07-15 09-16'],
  ['1W 6,7,9 ?', '06-03 07-01 09-02'],
  ['31W 3-7 ?', '03-29 05-31 07-31'],
  ['? * SAT-MON', '01-05 01-06 01-07'],
  ['? * WED,FRI', '01-02 01-04 01-09'],
  ['? * FRIL', '01-25 02-22 03-29'],
  ['? * MON#1', '01-07 02-04 03-04'],
  ['? * WED#5', '01-30 05-29 07-31'],
])('in both dialects, the days %s are %s', (cron, days) => {
  expect(daysOf(cron, 'quartz')).toEqual(in2030(days));
  expect(daysOf(cron, 'spring')).toEqual(in2030(days));
});

test.each([
  ['1', '01-06 01-13 01-20', '01-07 01-14 01-21'],
  ['7', '01-05 01-12 01-19', '01-06 01-13 01-20'],
  ['L', '01-05 01-12 01-19', '01-06 01-13 01-20'],
  ['7-2', '01-05 01-06 01-07', '01-01 01-06 01-07'],
  ['*/3', '01-02 01-05 01-06', '01-03 01-06 01-07'],
  ['6L', '01-25 02-22 03-29', '01-26 02-23 03-30'],
  ['6#3', '01-18 02-15 03-15', '01-19 02-16 03-16'],
])('the weekday %s is %s for Quartz and %s for Spring', (weekday, quartz, spring) => {
  expect(daysOf(`? * ${weekday}`, 'quartz')).toEqual(in2030(quartz));
  expect(daysOf(`? * ${weekday}`, 'spring')).toEqual(in2030(spring));
  expect(countsWeekdaysByNumber(`0 0 12 ? * ${weekday}`)).toBe(true);
});

test.each(['0 0 9 1 1 ?', '0 0 9 * * * 2030', '0 0 9 ? * MON#2', '0 0 9 ? * MON-FRI/2', '@weekly', 'R3/PT1H', ''])(
  '"%s" counts no weekdays by number',
  (text) => {
    expect(countsWeekdaysByNumber(text)).toBe(false);
  },
);

test.each([
  ['* * 1', 'Spring', '2030-01-07 2030-01-14 2030-01-21'],
  ['? * 0-1', 'Spring', '2030-01-06 2030-01-07 2030-01-13'],
  ['13 * 5', 'Spring', '2030-09-13 2030-12-13 2031-06-13'],
  ['? * 1 *', 'Quartz', '2030-01-06 2030-01-13 2030-01-20'],
])('the days %s are valid only in %s, so they are read that way in any model', (cron, _, days) => {
  expect(daysOf(cron, 'quartz')).toEqual(days.split(' '));
  expect(daysOf(cron, 'spring')).toEqual(days.split(' '));
  expect(countsWeekdaysByNumber(`0 0 12 ${cron}`)).toBe(false);
});

test('a cron ends with its last year', () => {
  expect(daysOf('1 6 ? 2020,2031,2999', 'quartz')).toEqual(['2031-06-01', '2999-06-01']);
});

test('a day is found even if it is forty years away', () => {
  expect(firings(scheduleEvery('0 0 0 ? 2 SUN#5', 'quartz'), '2088-03-01T00:00', { limit: 1 })).toEqual([
    '2128-02-29T00:00',
  ]);
});

test.each(['0 0 0 30 2 ?', '* * * 31 4,6 ? 1970/1', '0 0 0 1 1 ? 2020'])('%s is never due', (cron) => {
  expect(firings(scheduleEvery(cron, 'quartz'), TUESDAY, { timeZone: 'Europe/Berlin' })).toEqual([show(NEVER)]);
});

test.each([
  '0 9 * * *',
  '0 0 9 * * ? 2030 1',
  '60 0 9 * * ?',
  '0 0 24 * * ?',
  '0 0 ? * * ?',
  '0 0/0 9 * * ?',
  '0 1, 9 * * ?',
  '0 1- 9 * * ?',
  '0 0 9 0 * ?',
  '0 0 9 32W * ?',
  '0 0 9 1-5W * ?',
  '0 0 9 L-31 * ?',
  '0 0 9 * 13 ?',
  '0 0 9 * MON ?',
  '0 0 9 ? * 8',
  '0 0 9 ? * MON#6',
  '0 0 9 * * ? 30',
  '@reboot',
])('"%s" is not a cron expression', (cron) => {
  expect([scheduleEvery(cron, 'quartz'), scheduleEvery(cron, 'spring')]).toEqual([undefined, undefined]);
});
