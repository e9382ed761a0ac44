import type { Instant } from '../contract.js';
import { addDuration, type Duration, longestMs, parseDuration } from './duration.js';
import { parseInstant, withinCalendar } from './instant.js';

/** Due at `from + n × period`, for n up to `last`. Counting from one origin keeps late firings from causing drift. */
export interface Cycle {
  readonly from: Instant;
  readonly period: Duration;
  readonly last?: number;
}

export interface Timer {
  readonly dueAt: Instant;
  readonly cycle?: Cycle;
}

/** Sets a timer that starts now. */
export type Schedule = (now: Instant) => Timer;

const REPEATING_INTERVAL = /^R(\d{0,9})\/(?:(.+)\/)?(P[^/]+)$/;

export function scheduleAt(text: string): Schedule | undefined {
  const dueAt = parseInstant(text);
  return dueAt === undefined ? undefined : () => ({ dueAt });
}

export function scheduleAfter(text: string): Schedule | undefined {
  const duration = parseDuration(text);
  return duration && ((now) => ({ dueAt: addDuration(now, duration) }));
}

/** `R3/PT1H` is first due in an hour; `R3/2030-01-01T09:00Z/PT1H` is first due at its start. */
export function scheduleEvery(text: string): Schedule | undefined {
  const [, count, startText, periodText = ''] = REPEATING_INTERVAL.exec(text) ?? [];
  const period = parseDuration(periodText);
  const start = startText === undefined ? undefined : parseInstant(startText);
  const times = count ? Number(count) : undefined;
  if (!period || longestMs(period) === 0 || times === 0 || (startText && start === undefined)) return undefined;

  return (now) => {
    const last = times && (start === undefined ? times : times - 1);
    const cycle = { from: start ?? now, period, ...(last !== undefined && { last }) };
    // A cycle that is already over has missed its periods, so it fires once.
    return nextTimer(cycle, start === undefined ? now : now - 1) ?? { dueAt: now };
  };
}

/** The first firing after an instant. Periods that were missed are passed over, and count as used. */
export function nextTimer(cycle: Cycle, after: Instant): Timer | undefined {
  const { from, period, last = Number.POSITIVE_INFINITY } = cycle;
  let index = Math.max(0, Math.floor((after - from) / longestMs(period)));
  while (addDuration(from, period, index) <= after) index++;
  return index <= last ? { dueAt: withinCalendar(addDuration(from, period, index)), cycle } : undefined;
}
