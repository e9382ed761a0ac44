import type { Instant } from '../contract.js';

/** Months are kept apart because their length depends on where they start. In UTC, that of a day does not. */
export interface Duration {
  readonly months: number;
  readonly ms: number;
}

export const DAY_MS = 86_400_000;

const ISO_DURATION =
  /^(-?)P(?!$)(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)W)?(?:(\d+)D)?(?:T(?!$)(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?)?$/;
const UNITS_MS = [7 * DAY_MS, DAY_MS, 3_600_000, 60_000, 1000];
/** Keeps every due time within what a date and a database can hold. */
const MAX_MS = 1000 * 372 * DAY_MS;

export function parseDuration(text: string): Duration | undefined {
  const [match, minus, years = 0, months = 0, ...amounts] = ISO_DURATION.exec(text) ?? [];
  if (!match) return undefined;
  // Rounded up, so that a timer is never early. The first rounding drops the noise of binary fractions.
  const exactMs = UNITS_MS.reduce((sum, unitMs, index) => sum + unitMs * Number(amounts[index] ?? 0), 0);
  const duration = { months: 12 * Number(years) + Number(months), ms: Math.ceil(Number(exactMs.toFixed(6))) };
  if (longestMs(duration) > MAX_MS) return undefined;
  return minus ? { months: -duration.months, ms: -duration.ms } : duration;
}

/** For a delay or a time limit: not negative, and without years and months, whose length varies. */
export function parseFixedMs(text: string): number | undefined {
  const duration = parseDuration(text);
  return duration?.months === 0 && duration.ms >= 0 ? duration.ms : undefined;
}

export const longestMs = ({ months, ms }: Duration): number => months * 31 * DAY_MS + ms;

/** A day that the month reached does not have becomes its last: 31 January and a month is the end of February. */
export function addDuration(start: Instant, { months, ms }: Duration, times = 1): Instant {
  const date = new Date(start);
  const day = date.getUTCDate();
  date.setUTCMonth(date.getUTCMonth() + months * times);
  if (date.getUTCDate() !== day) date.setUTCDate(0);
  return date.getTime() + ms * times;
}
