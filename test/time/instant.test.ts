import { expect, test } from 'vitest';
import { parseInstant } from '../../engine/time/instant.js';
import { isTimeZone } from '../../engine/time/zone.js';
import { show } from './firings.js';

const read = (text: string, timeZone: string) => show(parseInstant(text, timeZone) ?? Number.NaN);

test.each([
  ['2030-01-31T09:00:00Z', '2030-01-31T09:00'],
  ['2030-01-31T09:00:00+01:00', '2030-01-31T08:00'],
  ['2030-01-31T09:00:00.250-0330', '2030-01-31T12:30:00.250'],
  ['2030-01-31T09+02', '2030-01-31T07:00'],
  ['2030-01-31T09:00:00,0001', '2030-01-31T09:00:00.001'],
  ['2030-01-31T24:00', '2030-02-01T00:00'],
  ['2030-1-5T9:30', '2030-01-05T09:30'],
  ['20300131T093015Z', '2030-01-31T09:30:15'],
  ['2028-02-29', '2028-02-29T00:00'],
  ['2030-02', '2030-02-01T00:00'],
  ['2028-366', '2028-12-31T00:00'],
  ['2030-W01-1', '2029-12-31T00:00'],
  ['2026-W53-7T12:00', '2027-01-03T12:00'],
  ['0001-01-01', '1000-01-01T00:00'],
  ['9999-12-31T23:00-05:00', '9999-12-31T23:59:59.999'],
])('%s is %s in UTC', (text, expected) => {
  expect(read(text, 'UTC')).toBe(expected);
});

test.each([
  ['2030-01-31', '2030-01-31T05:00'],
  ['2030-07-31T09:00', '2030-07-31T13:00'],
  ['2030-07-31T09:00Z', '2030-07-31T09:00'],
  ['2030-07-31T09:00[Europe/Berlin]', '2030-07-31T07:00'],
  ['2030-07-31T09:00:00@Europe/Berlin', '2030-07-31T07:00'],
  ['2030-07-31T09:00+01:00[Europe/Berlin]', '2030-07-31T08:00'],
  ['2030-07-31T09:00+02:00[GMT+02:00]', '2030-07-31T07:00'],
  ['2030-07-31T09:00[Etc/GMT+5]', '2030-07-31T14:00'],
  ['2030-07-31[Asia/Kathmandu]', '2030-07-30T18:15'],
  ['2030-01-31T09:00[Europe/London]', '2030-01-31T09:00'],
  ['1880-01-01T12:00[Europe/Berlin]', '1880-01-01T11:06:32'],
])('for a timer in New York, %s is %s in UTC', (text, expected) => {
  expect(read(text, 'America/New_York')).toBe(expected);
});

test.each([
  '',
  'tomorrow',
  '2030',
  '2030-02-29',
  '2030-13-01',
  '2030-01-00',
  '2030-366',
  '2030-W53',
  '2030-W00',
  '2030-01-31T',
  '2030-01-31 09:00',
  '2030-01-31T24:01',
  '2030-01-31T09:60',
  '2030-01-31T09:00+25:00',
  '2030-01-31T09:00[Europe/Atlantis]',
  '2030-01-31T09:00+01:00[Europe/Atlantis]',
])('"%s" is not a date', (text) => {
  expect(parseInstant(text, 'UTC')).toBeUndefined();
});

test('a time zone is an IANA name or a fixed offset', () => {
  const zones = ['UTC', 'Europe/Berlin', 'europe/berlin', 'America/Argentina/Buenos_Aires', '+05:30', 'GMT-3'];
  const others = ['', ' UTC', 'Berlin', 'Europe/Atlantis', '+23:00', '1', 'constructor'];

  expect([...zones, ...others].filter(isTimeZone)).toEqual(zones);
});
