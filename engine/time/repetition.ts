import type { Instant } from '../contract.js';
import { addDuration, averageMs, type Duration } from './duration.js';
import { toInstant } from './instant.js';
import { type Interval, type PlacedInterval, parseInterval } from './interval.js';

/** Due at `origin + n × period`, for n from `first` to `last`. Counting from one origin keeps it from drifting. */
export interface Repetition {
  readonly origin: Instant;
  readonly period: Duration;
  readonly timeZone: string;
  readonly first?: number;
  readonly last?: number;
}

export interface RepeatingInterval {
  readonly interval: Interval;
  /** Undefined for one without end. */
  readonly times: number | undefined;
}

const REPEATING_INTERVAL = /^R(?:(\d{1,10})|-1)?\/(.+)$/;

function runsForward({ start, period, end }: Interval): boolean {
  if (period) return averageMs(period) > 0 && Math.min(period.months, period.days, period.ms) >= 0;
  const timeZone = start.timeZone ?? end.timeZone ?? 'UTC';
  return toInstant(start, timeZone) < toInstant(end, timeZone);
}

export function parseRepeatingInterval(text: string): RepeatingInterval | undefined {
  const [, count, intervalText = ''] = REPEATING_INTERVAL.exec(text) ?? [];
  const interval = parseInterval(intervalText);
  // R0 is an interval that is not repeated, so it still happens once.
  const times = count === undefined ? undefined : Math.max(1, Number(count));
  return interval && (times === 1 || runsForward(interval)) ? { interval, times } : undefined;
}

/** A start that lies ahead is the first of the times. Otherwise they are the ends of the periods. */
export function repeat({ originIs, ...placed }: PlacedInterval, times: number | undefined, now: Instant): Repetition {
  if (originIs === 'end') return { ...placed, ...(times && { first: 1 - times }), last: 0 };
  const first = placed.origin > now ? 0 : 1;
  return { ...placed, first, ...(times && { last: first + times - 1 }) };
}

export function nextRepetition(repetition: Repetition, after: Instant): Instant | undefined {
  const { origin, period, timeZone, first = Number.NEGATIVE_INFINITY, last = Number.POSITIVE_INFINITY } = repetition;
  if (averageMs(period) <= 0) return origin > after ? origin : undefined;
  // Real months and days stray from the average by less than two periods.
  const estimate = Math.floor((after - origin) / averageMs(period)) - 2;
  for (let n = Math.max(first, estimate); n <= last; n++) {
    const elapsed = { months: n * period.months, days: n * period.days, ms: n * period.ms };
    const dueAt = addDuration(origin, elapsed, timeZone);
    if (dueAt > after) return dueAt;
  }
  return undefined;
}
