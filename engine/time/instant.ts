import type { Instant } from '../contract.js';
import { parseDate } from './date.js';
import { toWholeMs } from './duration.js';
import { DAY_MS, fromWallTime, isTimeZone, type WallTime } from './zone.js';

/** A date and time as written: without an offset or a zone of its own, it is not yet an instant. */
export interface DateTime {
  readonly wallTime: WallTime;
  readonly offset: string | undefined;
  readonly timeZone: string | undefined;
}

const TIME = String.raw`(\d\d|\d(?=:))(?::?([0-5]\d)(?::?([0-5]\d(?:[.,]\d{1,9})?))?)?`;
const OFFSET = String.raw`Z|[+-]\d\d(?::?\d\d)?`;
/** Java writes a zone's name in brackets, and FEEL after an at sign. */
const ZONE = String.raw`\[([\w/:+-]+)\]|@([\w/:+-]+)`;
const ISO_DATE_TIME = new RegExp(String.raw`^([\dW-]+)(?:T${TIME}(${OFFSET})?)?(?:${ZONE})?$`);

const EARLIEST: Instant = Date.parse('1000-01-01T00:00Z');
export const LATEST: Instant = Date.parse('9999-12-31T23:59:59.999Z');

/** Beyond these a time only means "long ago" or "never", and JSON would write a year that PostgreSQL cannot read. */
export const withinCalendar = (instant: Instant): Instant => Math.min(Math.max(instant, EARLIEST), LATEST);

export function parseDateTime(text: string): DateTime | undefined {
  const [, date = '', hours = 0, minutes = 0, seconds = '0', offset, javaZone, feelZone] =
    ISO_DATE_TIME.exec(text) ?? [];
  const midnight = parseDate(date);
  const timeMs = 60_000 * (60 * Number(hours) + Number(minutes)) + toWholeMs(Number(seconds.replace(',', '.')));
  const timeZone = javaZone ?? feelZone;
  if (midnight === undefined || timeMs > DAY_MS) return undefined;
  if ([offset, timeZone].some((zone) => zone !== undefined && !isTimeZone(zone))) return undefined;
  return { wallTime: midnight + timeMs, offset, timeZone };
}

/** An offset wins over a zone's name: it tells apart the two times that an overlap shows alike. */
export const toInstant = ({ wallTime, offset, timeZone }: DateTime, defaultZone: string): Instant =>
  withinCalendar(fromWallTime(wallTime, offset ?? timeZone ?? defaultZone));

/** An ISO 8601 date, or date and time. It is in `timeZone` unless it has an offset or names a zone. */
export function parseInstant(text: string, timeZone: string): Instant | undefined {
  const dateTime = parseDateTime(text);
  return dateTime && toInstant(dateTime, timeZone);
}
