import type { Instant } from '../contract.js';
import type { Cron } from './cron.js';
import { DAY_MS, offsetsAround, type WallTime } from './zone.js';

const NONE = Number.POSITIVE_INFINITY;
/** The longest wait for any day that exists: 29 February on a given weekday, across a century that is no leap year. */
const LONGEST_WAIT_YEARS = 40;

function firstTimeOfDay({ hours, minutes, seconds }: Cron, afterMs: number): number | undefined {
  for (const hour of hours) {
    if ((hour + 1) * 3_600_000 <= afterMs) continue;
    for (const minute of minutes) {
      const minuteMs = (60 * hour + minute) * 60_000;
      const second = seconds.find((second) => minuteMs + 1000 * second > afterMs);
      if (second !== undefined) return minuteMs + 1000 * second;
    }
  }
  return undefined;
}

function firstInMonth(cron: Cron, year: number, month: number, after: WallTime): WallTime | undefined {
  const start = Date.UTC(year, month - 1);
  const daysInMonth = (Date.UTC(year, month) - start) / DAY_MS;
  const firstWeekday = new Date(start).getUTCDay();
  for (let index = Math.max(0, Math.floor((after - start) / DAY_MS)); index < daysInMonth; index++) {
    if (!cron.allowsDay({ dayOfMonth: index + 1, weekday: (firstWeekday + index) % 7, daysInMonth })) continue;
    const midnight = start + index * DAY_MS;
    const time = firstTimeOfDay(cron, after - midnight);
    if (time !== undefined) return midnight + time;
  }
  return undefined;
}

function nextWallTime(cron: Cron, after: WallTime): WallTime {
  const thisYear = new Date(after).getUTCFullYear();
  const years =
    cron.years === 'every'
      ? Array.from({ length: LONGEST_WAIT_YEARS + 1 }, (_, index) => thisYear + index)
      : cron.years.filter((year) => year >= thisYear);
  for (const year of years) {
    for (const month of cron.months) {
      const wallTime = firstInMonth(cron, year, month, after);
      if (wallTime !== undefined) return wallTime;
    }
  }
  return NONE;
}

/** Exact if it lies within a day: further off, the zone may have another offset. */
function nextByNearbyOffsets(cron: Cron, from: Instant, timeZone: string): Instant {
  const { before, after, changeAt } = offsetsAround(from, timeZone);
  const next = (instant: Instant, offset: number) => nextWallTime(cron, instant + offset) - offset;
  const byOldOffset = next(from, before);
  if (before === after) return byOldOffset;

  // Times that the clocks skip keep the old offset, and so fall after the change.
  const oldOffsetEnds = changeAt + Math.max(0, after - before);
  const newOffsetStarts = changeAt + (cron.isRhythm ? 0 : Math.max(0, before - after));
  return Math.min(byOldOffset < oldOffsetEnds ? byOldOffset : NONE, next(Math.max(from, newOffsetStarts - 1), after));
}

export function nextCronTime(cron: Cron, after: Instant, timeZone: string): Instant | undefined {
  const estimate = nextByNearbyOffsets(cron, after, timeZone);
  if (estimate === NONE) return undefined;
  return estimate <= after + DAY_MS ? estimate : nextCronTime(cron, estimate - DAY_MS, timeZone);
}
