import {
  dateAndTime,
  duration,
  FeelDate,
  FeelDateTime,
  FeelDuration,
  FeelTime,
  isFunction,
  isRange,
  parseDate,
  parseTime,
} from 'feelin';
import { isContext, zonedOf } from '../expressions/feel/values.js';
import { currentEvaluation } from '../expressions/feel.js';

/** Gives the value itself if it has the type, another if it can be converted, and otherwise undefined. Never gets null. */
export type Convert = (value: unknown) => unknown;

const only =
  (holds: (value: unknown) => boolean): Convert =>
  (value) =>
    holds(value) ? value : undefined;

/** A dossier is JSON, so it keeps dates, times and durations as ISO 8601 text. */
const orText =
  (holds: (value: unknown) => boolean, form: RegExp, parse: (text: string) => unknown): Convert =>
  (value) =>
    only(holds)(typeof value === 'string' && form.test(value) ? parse(value) : value);

const DAY = /^\d{4}-\d\d-\d\d/;

const number = only((value) => typeof value === 'number');
const dateTime = orText(
  (value) => value instanceof FeelDateTime,
  DAY,
  (text) => dateAndTime(text.replace(/(T.*[+-]\d\d)(\d\d)$/, '$1:$2')),
);
const durationWhere = (holds: (value: FeelDuration) => boolean) =>
  orText((value) => value instanceof FeelDuration && holds(value), /^-?P/, duration);
const days = durationWhere(({ yearsMonths }) => !yearsMonths);
const months = durationWhere(({ yearsMonths }) => yearsMonths);

/** By their names in lower case: FEEL's, those of XML Schema that DMN 1.1 used, and Camunda 7's. */
export const BUILT_IN_TYPES: ReadonlyMap<string, Convert> = new Map(
  Object.entries({
    any: (value: unknown) => value,
    string: only((value) => typeof value === 'string'),
    boolean: only((value) => typeof value === 'boolean'),
    number,
    double: number,
    integer: only(Number.isInteger),
    long: only(Number.isInteger),
    date: orText((value) => value instanceof FeelDate, /^\d{4}-\d\d-\d\d$/, parseDate),
    time: orText((value) => value instanceof FeelTime, /^\d\d:/, parseTime),
    'date and time': dateTime,
    datetime: dateTime,
    duration: durationWhere(() => true),
    'days and time duration': days,
    daytimeduration: days,
    'years and months duration': months,
    yearmonthduration: months,
    context: only(isContext),
    list: only(Array.isArray),
    range: only(isRange),
    function: only(isFunction),
  }),
);

const numberFromText = (form: RegExp, holds: (value: unknown) => boolean): Convert => orText(holds, form, Number);
const wholeNumber = numberFromText(/^[+-]?\d+$/, Number.isInteger);

/** Camunda 7 converts between text and the others. Its `date` is a moment, which cells see on the local clock. */
export const CAMUNDA_7_TYPES: ReadonlyMap<string, Convert> = new Map([
  ...BUILT_IN_TYPES,
  ...Object.entries<Convert>({
    string: (value) => (isContext(value) || Array.isArray(value) ? undefined : String(value)),
    boolean: orText(
      (value) => typeof value === 'boolean',
      /^(true|false)$/i,
      (text) => /^t/i.test(text),
    ),
    // It is not among Camunda 7's types, so it is not checked.
    number: (value) => value,
    integer: wholeNumber,
    long: wholeNumber,
    double: numberFromText(/^\s*[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?\s*$/i, Number.isFinite),
    date(value) {
      const moment = dateTime(value instanceof FeelDate ? value.iso : value);
      const local = zonedOf(moment)?.withTimeZone(currentEvaluation().environment.timeZone);
      return local ? dateAndTime(local.toPlainDateTime().toString()) : moment;
    },
  }),
]);
