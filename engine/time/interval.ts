import type { Instant } from '../contract.js';
import { addDuration, type Duration, parseDuration } from './duration.js';
import { type DateTime, parseDateTime, toInstant } from './instant.js';

/** An ISO 8601 interval, in any of its four forms. */
export type Interval =
  | { readonly start?: DateTime; readonly period: Duration; readonly end?: undefined }
  | { readonly start?: undefined; readonly period: Duration; readonly end: DateTime }
  | { readonly start: DateTime; readonly period?: undefined; readonly end: DateTime };

/** An interval placed in time: it lasts `period`, and starts or ends at `origin`. */
export interface PlacedInterval {
  readonly origin: Instant;
  readonly originIs: 'start' | 'end';
  readonly period: Duration;
  readonly timeZone: string;
}

/** The slashes in a zone's name separate nothing. */
const SEPARATOR = /\/(?=\d|[+-]?P[\dT+-])/i;

export function parseInterval(text: string): Interval | undefined {
  const [first = '', second, ...rest] = text.split(SEPARATOR);
  if (rest.length > 0) return undefined;
  if (second === undefined) {
    const period = parseDuration(first);
    return period && { period };
  }
  const [start, end] = [parseDateTime(first), parseDateTime(second)];
  if (start && end) return { start, end };
  const period = parseDuration(start ? second : first);
  if (start) return period && { start, period };
  return period && end && { period, end };
}

export function placeInterval({ start, period, end }: Interval, now: Instant, defaultZone: string): PlacedInterval {
  const timeZone = start?.timeZone ?? end?.timeZone ?? defaultZone;
  if (period && end) return { origin: toInstant(end, timeZone), originIs: 'end', period, timeZone };
  const origin = start ? toInstant(start, timeZone) : now;
  return {
    origin,
    originIs: 'start',
    period: period ?? { months: 0, days: 0, ms: toInstant(end, timeZone) - origin },
    timeZone,
  };
}

export const endOf = ({ origin, originIs, period, timeZone }: PlacedInterval): Instant =>
  originIs === 'end' ? origin : addDuration(origin, period, timeZone);
