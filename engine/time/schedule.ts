import type { Instant } from '../contract.js';
import { type CronDialect, parseCron } from './cron.js';
import { nextCronTime } from './cron-times.js';
import { parseDuration } from './duration.js';
import { LATEST, parseDateTime, toInstant, withinCalendar } from './instant.js';
import { endOf, parseInterval, placeInterval } from './interval.js';
import { nextRepetition, parseRepeatingInterval, type Repetition, repeat } from './repetition.js';

export interface Clock {
  readonly now: Instant;
  readonly timeZone: string;
}

interface CronCycle {
  readonly cron: string;
  readonly dialect: CronDialect;
  readonly timeZone: string;
}

/** Plain JSON, because it is stored in the case. */
export type Cycle = Repetition | CronCycle;

export interface Timer {
  readonly dueAt: Instant;
  readonly cycle?: Cycle;
}

/** Sets a timer that starts now. */
export type Schedule = (clock: Clock) => Timer;

/** When a cron that has no time left is due. */
export const NEVER: Instant = LATEST;

function onDate(text: string): Schedule | undefined {
  const dateTime = parseDateTime(text);
  return dateTime && (({ timeZone }) => ({ dueAt: toInstant(dateTime, timeZone) }));
}

function atEndOfInterval(text: string): Schedule | undefined {
  const interval = parseInterval(text);
  return (
    interval && (({ now, timeZone }) => ({ dueAt: withinCalendar(endOf(placeInterval(interval, now, timeZone))) }))
  );
}

function onRepeatingInterval(text: string): Schedule | undefined {
  const repeating = parseRepeatingInterval(text);
  if (!repeating) return undefined;
  return ({ now, timeZone }) => {
    const cycle = repeat(placeInterval(repeating.interval, now, timeZone), repeating.times, now);
    // A cycle that is already over has missed its periods, so it fires once.
    return nextTimer(cycle, now) ?? { dueAt: now };
  };
}

function onCron(cron: string, dialect: CronDialect): Schedule | undefined {
  if (!parseCron(cron, dialect)) return undefined;
  return ({ now, timeZone }) => nextTimer({ cron, dialect, timeZone }, now) ?? { dueAt: NEVER };
}

/** For `timeDate`. Camunda 7 takes a duration there too. */
export const scheduleAt = (text: string): Schedule | undefined =>
  parseDuration(text) ? atEndOfInterval(text) : onDate(text);

/** For `timeDuration`. Camunda 7 takes any interval there, the first time of a repeating one, and a date variable. */
export function scheduleAfter(text: string): Schedule | undefined {
  const repeating = onRepeatingInterval(text);
  return repeating ? (clock) => ({ dueAt: repeating(clock).dueAt }) : (atEndOfInterval(text) ?? onDate(text));
}

/** For `timeCycle`. What does not say that it repeats fires once. */
export const scheduleEvery = (text: string, dialect: CronDialect): Schedule | undefined =>
  onRepeatingInterval(text) ?? onCron(text, dialect) ?? scheduleAfter(text);

function nextTime(cycle: Cycle, after: Instant): Instant | undefined {
  if (!('cron' in cycle)) return nextRepetition(cycle, after);
  const cron = parseCron(cycle.cron, cycle.dialect);
  if (!cron) throw new Error(`The stored cycle "${cycle.cron}" is not a cron expression.`);
  return nextCronTime(cron, after, cycle.timeZone);
}

/** The first firing after an instant. Periods that were missed are passed over, and count as used. */
export function nextTimer(cycle: Cycle, after: Instant): Timer | undefined {
  const dueAt = after < NEVER ? nextTime(cycle, after) : undefined;
  return dueAt === undefined ? undefined : { dueAt: withinCalendar(dueAt), cycle };
}
