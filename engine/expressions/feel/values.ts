import { dateAndTime, FeelDate, FeelDateTime, FeelDuration, FeelTime } from 'feelin';
import type { Temporal } from 'temporal-polyfill';
import type { Json } from '../../json.js';
import { copyAsJson } from '../data.js';
import { ExpressionError } from '../expression.js';

export const feelToJson = (value: unknown): Json => copyAsJson(value, standIn);

function standIn(value: unknown): Json {
  if (typeof value === 'number') return null;
  // FEEL's own `@Europe/Paris` is not ISO 8601, so nothing else could read it.
  if (value instanceof FeelDateTime && value.iso.includes('@'))
    return `${zonedOf(value)?.toString({ timeZoneName: 'never' })}`;
  if ([FeelDate, FeelTime, FeelDateTime, FeelDuration].some((type) => value instanceof type)) return String(value);
  throw new ExpressionError('it gave a function or a range where data is needed');
}

/** Undefined for anything but a date and time with a zone. */
export const zonedOf = (value: unknown): Temporal.ZonedDateTime | undefined =>
  value instanceof FeelDateTime && value.timezone ? value.unwrap().toZonedDateTime(value.timezone) : undefined;

export const fromZoned = (time: Temporal.ZonedDateTime) => dateAndTime(`${time.toPlainDateTime()}@${time.timeZoneId}`);

export const isContext = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
