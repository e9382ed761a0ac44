import type { Instant } from '../contract.js';

export const DAY_MS = 86_400_000;

/** What the clocks of a zone show, counted like an instant in UTC, so that `Date`'s UTC methods read and change it. */
export type WallTime = number;

/** A zone's offsets in milliseconds. Where its clocks do not change, they are equal and `changeAt` is infinite. */
export interface Offsets {
  readonly before: number;
  readonly after: number;
  readonly changeAt: Instant;
}

const FIXED_OFFSET = /^(?:Z|UTC|GMT|(?:UTC|GMT)?([+-])([01]?\d)(?::?([0-5]\d)(?::([0-5]\d))?)?)$/;

/** Making a formatter takes far longer than using one. */
const formatters = new Map<string, Intl.DateTimeFormat>();

function formatterFor(timeZone: string): Intl.DateTimeFormat {
  const key = timeZone.toLowerCase();
  const formatter = formatters.get(key) ?? new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
  formatters.set(key, formatter);
  return formatter;
}

function parseOffsetMs(text: string): number | undefined {
  const [match, sign, hours = 0, minutes = 0, seconds = 0] = FIXED_OFFSET.exec(text) ?? [];
  if (!match) return undefined;
  return (sign === '-' ? -1000 : 1000) * (3600 * Number(hours) + 60 * Number(minutes) + Number(seconds));
}

/** An IANA name such as `Europe/Berlin`, or a fixed offset such as `+02:00`. */
export function isTimeZone(name: string): boolean {
  if (FIXED_OFFSET.test(name)) return true;
  // Which other offsets Intl takes depends on the version of Node.
  if (!/^[a-z]/i.test(name)) return false;
  try {
    formatterFor(name);
    return true;
  } catch {
    return false;
  }
}

function offsetAt(instant: Instant, timeZone: string): number {
  const offset = parseOffsetMs(timeZone) ?? parseOffsetMs(formatterFor(timeZone).format(instant).replace(/.*\s/, ''));
  if (offset === undefined) throw new Error(`Intl gave no offset for the time zone "${timeZone}".`);
  return offset;
}

/** From a day before an instant to a day after it. No zone changes its clocks twice in that time. */
export function offsetsAround(instant: Instant, timeZone: string): Offsets {
  let [unchangedAt, changeAt] = [instant - DAY_MS, instant + DAY_MS];
  const [before, after] = [offsetAt(unchangedAt, timeZone), offsetAt(changeAt, timeZone)];
  if (before === after) return { before, after, changeAt: Number.POSITIVE_INFINITY };
  while (changeAt - unchangedAt > 1) {
    const middle = Math.floor((unchangedAt + changeAt) / 2);
    if (offsetAt(middle, timeZone) === before) unchangedAt = middle;
    else changeAt = middle;
  }
  return { before, after, changeAt };
}

export const toWallTime = (instant: Instant, timeZone: string): WallTime => instant + offsetAt(instant, timeZone);

/** A time that the clocks skip is later by as much as they skip. One that they show twice is the first. */
export function fromWallTime(wallTime: WallTime, timeZone: string): Instant {
  const { before, after, changeAt } = offsetsAround(wallTime, timeZone);
  return wallTime - (wallTime < changeAt + Math.max(before, after) ? before : after);
}
