import type { Instant } from '../contract.js';
import { DAY_MS, fromWallTime, toWallTime } from './zone.js';

export { DAY_MS };

/** Months and days are kept apart because their length depends on where they start. */
export interface Duration {
  readonly months: number;
  readonly days: number;
  readonly ms: number;
}

/** Each amount may have a sign of its own, as Java and FEEL write a negative duration. */
const whole = (unit: string) => String.raw`(?:([+-]?\d+)${unit})?`;
const decimal = (unit: string) => String.raw`(?:([+-]?\d+(?:\.\d+)?)${unit})?`;
const ISO_DURATION = new RegExp(
  `^([+-]?)P(?!$)${['Y', 'M', 'W', 'D'].map(whole).join('')}(?:T(?!$)${['H', 'M', 'S'].map(decimal).join('')})?$`,
  'i',
);

const AVERAGE_MONTH_MS = (365.2425 / 12) * DAY_MS;
/** Keeps every due time within what a date and a database can hold. */
const MAX_MS = 1000 * 372 * DAY_MS;

export const averageMs = ({ months, days, ms }: Duration): number => months * AVERAGE_MONTH_MS + days * DAY_MS + ms;

/** Rounds up, so that a timer is never early. The first rounding drops the noise of binary fractions. */
export const toWholeMs = (seconds: number): number => Math.ceil(Number((seconds * 1000).toFixed(6)));

export function parseDuration(text: string): Duration | undefined {
  const [match, sign, ...amounts] = ISO_DURATION.exec(text.replaceAll(',', '.')) ?? [];
  if (!match) return undefined;
  const [years = 0, months = 0, weeks = 0, days = 0, hours = 0, minutes = 0, seconds = 0] = amounts.map((amount) =>
    sign === '-' ? 0 - Number(amount ?? 0) : Number(amount ?? 0),
  );
  const duration = {
    months: 12 * years + months,
    days: 7 * weeks + days,
    ms: toWholeMs(3600 * hours + 60 * minutes + seconds),
  };
  const size = { months: Math.abs(duration.months), days: Math.abs(duration.days), ms: Math.abs(duration.ms) };
  return averageMs(size) <= MAX_MS ? duration : undefined;
}

/** For a delay or a time limit: not negative, without years and months, and with days of 24 hours. */
export function parseFixedMs(text: string): number | undefined {
  const duration = parseDuration(text);
  return duration?.months === 0 && averageMs(duration) >= 0 ? averageMs(duration) : undefined;
}

/** A number of days, as Camunda writes it, or a period that does not lead backwards. */
export function parseRetention(text: string): Duration | undefined {
  const duration = parseDuration(text.trim().replace(/^\d+$/, 'P$&D'));
  return duration && Math.min(duration.months, duration.days, duration.ms) >= 0 ? duration : undefined;
}

/** A day that the month reached does not have becomes its last: 31 January and a month is the end of February. */
export function addDuration(start: Instant, { months, days, ms }: Duration, timeZone: string): Instant {
  if (months === 0 && days === 0) return start + ms;
  const date = new Date(toWallTime(start, timeZone));
  const day = date.getUTCDate();
  date.setUTCMonth(date.getUTCMonth() + months);
  if (date.getUTCDate() !== day) date.setUTCDate(0);
  return fromWallTime(date.getTime() + days * DAY_MS, timeZone) + ms;
}
