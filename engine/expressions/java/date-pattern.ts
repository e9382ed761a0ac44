import type { Temporal } from 'temporal-polyfill';
import { boundedJoin } from '../data.js';
import { ExpressionError } from '../expression.js';

type Field = (time: Temporal.ZonedDateTime, width: number) => string | number;

const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const DAYS = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' ');

const nameOf = (names: string[], number: number, width: number) =>
  (names[number - 1] ?? '').slice(0, width > 3 ? undefined : 3);
const year: Field = (time, width) => (width === 2 ? time.year % 100 : time.year);

const FIELDS = new Map(
  Object.entries<Field>({
    y: year,
    Y: year,
    x: (time, width) => (time.yearOfWeek ?? time.year) % (width === 2 ? 100 : Infinity),
    M: (time, width) => (width > 2 ? nameOf(MONTHS, time.month, width) : time.month),
    w: (time) => time.weekOfYear ?? 0,
    D: (time) => time.dayOfYear,
    d: (time) => time.day,
    e: (time) => time.dayOfWeek,
    E: (time, width) => nameOf(DAYS, time.dayOfWeek, width),
    a: (time) => (time.hour < 12 ? 'AM' : 'PM'),
    H: (time) => time.hour,
    k: (time) => time.hour || 24,
    K: (time) => time.hour % 12,
    h: (time) => time.hour % 12 || 12,
    m: (time) => time.minute,
    s: (time) => time.second,
    S: (time, width) => String(time.millisecond).padStart(3, '0').padEnd(width, '0').slice(0, width),
    Z: (time, width) => [time.offset.replace(':', ''), time.offset][width - 1] ?? time.timeZoneId,
  }),
);

/** Formats by a pattern of Joda's `DateTimeFormat`, in English. */
export function formatDate(time: Temporal.ZonedDateTime, pattern: string): string {
  const parts = Array.from(pattern.matchAll(/'((?:[^']|'')*)'|([a-z])\2*|[^a-z']+/gi), ([part, quoted, letter]) => {
    if (quoted !== undefined) return quoted.replaceAll("''", "'") || "'";
    if (!letter) return part;
    const value = FIELDS.get(letter)?.(time, part.length);
    if (value === undefined) throw new ExpressionError('its date pattern has a letter that is not supported');
    return typeof value === 'number' ? String(value).padStart(part.length, '0') : value;
  });
  return boundedJoin(parts);
}
