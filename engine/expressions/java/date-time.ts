import { Temporal } from 'temporal-polyfill';
import type { Environment } from '../expression.js';
import { type Call, type Method, methods } from './call.js';
import { cannotCoerce } from './coercion.js';
import { formatDate } from './date-pattern.js';
import { JavaObject, type Value } from './values.js';

type Zoned = Temporal.ZonedDateTime;

const ISO_DATE = /^\d{4}-\d\d-\d\d(?:T\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(Z|[+-]\d\d:?\d\d)?)?$/;

/** Both Joda's `DateTime` and `java.util.Date`. */
export class DateTime extends JavaObject {
  readonly kind = 'a date';

  constructor(readonly time: Zoned) {
    super();
  }

  static at(instant: number, timeZone: string): DateTime {
    return new DateTime(Temporal.Instant.fromEpochMilliseconds(instant).toZonedDateTimeISO(timeZone));
  }

  /** Reads a date that was stored. Without an offset, it is in the given zone. */
  static parse(text: string, timeZone: string): DateTime | undefined {
    const [match, offset] = ISO_DATE.exec(text) ?? [];
    if (!match) return undefined;
    try {
      if (offset) return new DateTime(Temporal.Instant.from(text).toZonedDateTimeISO(timeZone));
      return new DateTime(Temporal.PlainDateTime.from(text).toZonedDateTime(timeZone));
    } catch {
      return undefined;
    }
  }

  invoke(call: Call): Value | undefined {
    try {
      return call.on(this.time, DATE_METHODS);
    } catch (error) {
      throw error instanceof RangeError ? call.fault('was given a value that is out of range') : error;
    }
  }

  /** In UTC, so that stored dates sort as text. */
  toJson(): string {
    return new Date(this.time.epochMilliseconds).toISOString();
  }

  override toString(): string {
    return printIso(this.time);
  }
}

export const currentDate = ({ now, timeZone }: Environment): DateTime => DateTime.at(now, timeZone);

/** Takes a date, a stored date or milliseconds since 1970. */
export function toInstant(value: Value, timeZone: string): number {
  if (typeof value === 'number') return value;
  const date = typeof value === 'string' ? DateTime.parse(value, timeZone) : value;
  if (!(date instanceof DateTime)) throw cannotCoerce(value, 'a date');
  return date.time.epochMilliseconds;
}

const printIso = (time: Zoned): string =>
  time.toString({ timeZoneName: 'never', smallestUnit: 'millisecond' }).replace('+00:00', 'Z');

const UNITS = {
  ...{ Years: 'years', Months: 'months', Weeks: 'weeks', Days: 'days' },
  ...{ Hours: 'hours', Minutes: 'minutes', Seconds: 'seconds', Millis: 'milliseconds', '': 'milliseconds' },
};

const FIELDS = {
  Year: 'year',
  MonthOfYear: 'month',
  DayOfMonth: 'day',
  HourOfDay: 'hour',
  MinuteOfHour: 'minute',
  SecondOfMinute: 'second',
  MillisOfSecond: 'millisecond',
} as const;

/** Sets the fields from the arguments, in order. */
const withFields =
  (...fields: string[]): Method<Zoned> =>
  (time, call) => {
    const values = Object.fromEntries(fields.map((field, index) => [field, call.integer(index)]));
    // Only a day that was not asked for may move, as 31 January does when it is put in February.
    const mayMoveDay = fields.length === 1 && (values.year !== undefined || (values.month ?? 13) <= 12);
    return new DateTime(time.with(values, { overflow: mayMoveDay ? 'constrain' : 'reject' }));
  };

/** Goes to the numbered day of this week or year. */
const withDay =
  (current: 'dayOfWeek' | 'dayOfYear', last: 'daysInWeek' | 'daysInYear'): Method<Zoned> =>
  (time, call) => {
    const day = call.integer(0);
    if (day < 1 || day > time[last]) throw new RangeError();
    return new DateTime(time.add({ days: day - time[current] }));
  };

/** Joda takes null for now. */
function order(time: Zoned, call: Call): number {
  const { now, timeZone } = call.environment;
  return Math.sign(time.epochMilliseconds - toInstant(call.value(0) ?? now, timeZone));
}

export const DATE_METHODS = methods<Zoned>({
  ...Object.fromEntries(
    Object.entries(UNITS).flatMap(([name, unit]): [string, Method<Zoned>][] => [
      [`plus${name}`, (time, call) => new DateTime(time.add({ [unit]: call.integer(0) }))],
      [`minus${name}`, (time, call) => new DateTime(time.subtract({ [unit]: call.integer(0) }))],
    ]),
  ),
  ...Object.fromEntries(
    Object.entries(FIELDS).flatMap(([name, field]): [string, Method<Zoned>][] => [
      [`get${name}`, (time) => time[field]],
      [`with${name}`, withFields(field)],
    ]),
  ),
  withDate: withFields('year', 'month', 'day'),
  withTime: withFields('hour', 'minute', 'second', 'millisecond'),
  withTimeAtStartOfDay: (time) => new DateTime(time.startOfDay()),
  withDayOfWeek: withDay('dayOfWeek', 'daysInWeek'),
  withDayOfYear: withDay('dayOfYear', 'daysInYear'),
  withMillis: (time, call) => DateTime.at(call.integer(0), time.timeZoneId),
  withZone: (time, call) => new DateTime(time.withTimeZone(call.text(0))),
  parse: (time, call) => DateTime.at(toInstant(call.text(0), time.timeZoneId), time.timeZoneId),
  now: (_, call) => currentDate(call.environment),

  getDayOfWeek: (time) => time.dayOfWeek,
  getDayOfYear: (time) => time.dayOfYear,
  getWeekOfWeekyear: (time) => time.weekOfYear ?? null,
  getMinuteOfDay: (time) => time.hour * 60 + time.minute,
  getMillis: (time) => time.epochMilliseconds,
  getTime: (time) => time.epochMilliseconds,
  toEpochMilli: (time) => time.epochMilliseconds,

  compareTo: order,
  isBefore: (time, call) => order(time, call) < 0,
  before: (time, call) => order(time, call) < 0,
  isAfter: (time, call) => order(time, call) > 0,
  after: (time, call) => order(time, call) > 0,
  isEqual: (time, call) => order(time, call) === 0,
  isBeforeNow: (time, call) => time.epochMilliseconds < call.environment.now,
  isAfterNow: (time, call) => time.epochMilliseconds > call.environment.now,

  toDate: (time) => new DateTime(time),
  toDateTime: (time) => new DateTime(time),
  toInstant: (time) => new DateTime(time.withTimeZone('UTC')),
  toLocalDate: (time) => time.toPlainDate().toString(),
  toLocalTime: (time) => time.toPlainTime().toString({ smallestUnit: 'millisecond' }),
  toLocalDateTime: (time) => time.toPlainDateTime().toString({ smallestUnit: 'millisecond' }),
  toString: (time: Zoned, call: Call) =>
    call.has(0) ? call.environment.budget.spend(() => formatDate(time, call.text(0))) : printIso(time),
});
