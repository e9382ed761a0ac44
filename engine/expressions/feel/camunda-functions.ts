import { date, FeelDate, FeelDateTime } from 'feelin';
import { boundedJoin, parseJson } from '../data.js';
import { type Environment, ExpressionError } from '../expression.js';
import { currentDate } from '../java/date-time.js';
import { javaRegex, replaceMatches, splitAtMatches } from '../java/regex.js';
import { randomUuid } from '../uuid.js';
import { cycle, monthsBetween } from './durations.js';
import { isEqual } from './equality.js';
import { feelFunction } from './feelin-functions.js';
import { greatest, least } from './ordering.js';
import { RANGE_RELATIONS } from './ranges.js';
import { ROUNDINGS } from './rounding.js';
import { feelToJson, fromZoned, isContext, zonedOf } from './values.js';

export interface Definition {
  readonly parameters: string[];
  readonly run: (values: unknown[], environment: Environment) => unknown;
}

const define = (parameters: string[], run: Definition['run']): Definition => ({ parameters, run });

/** As everywhere in FEEL, an argument of the wrong type gives null. Only `flags` may be left out. */
const onStrings = (parameters: string[], run: (...texts: string[]) => unknown) =>
  define(parameters, (values) => {
    const texts = parameters.map((name, index) => values[index] ?? (name === 'flags' ? '' : null));
    return texts.every((text) => typeof text === 'string') ? run(...texts) : null;
  });

const onList = (parameters: string[], run: (list: unknown[], other: unknown) => unknown) =>
  define(parameters, ([list, other]) => (Array.isArray(list) ? run(list, other) : null));

/** In FEEL, a value can stand for a list of just that value. */
const onItems = (parameters: string[], run: (list: unknown[], other: unknown) => unknown) =>
  define(parameters, ([list = null, other = null]) =>
    list === null ? null : run(Array.isArray(list) ? list : [list], other),
  );

/** Only `floor` and `ceiling` can do without a scale. */
const rounded = (name: string, round: (number: unknown, scale: unknown) => unknown) =>
  define(['n', 'scale'], ([number, scale = /^(floor|ceiling)$/.test(name) ? 0 : null]) =>
    round(Array.isArray(number) && number.length === 1 ? number[0] : number, scale),
  );

const distinctValues = feelFunction('function(items) distinct values(items)');
const combineDateAndTime = feelFunction('function(a, b) date and time(a, b)');

function duplicates(list: unknown[]): unknown {
  const seen = new Set<string>();
  const isRepeated = (key: string) => seen.has(key) || !seen.add(key);
  return distinctValues(list.filter((item) => isRepeated(JSON.stringify(feelToJson(item)))));
}

function partition(list: unknown[], size: unknown): unknown {
  if (typeof size !== 'number' || !Number.isInteger(size) || size < 1) return null;
  return Array.from({ length: Math.ceil(list.length / size) }, (_, part) => list.slice(part * size, (part + 1) * size));
}

function median(values: unknown[]): number | null {
  const numbers = values.flat();
  if (numbers.length === 0 || !numbers.every((number) => typeof number === 'number')) return null;
  const sorted = numbers.toSorted((left, right) => left - right);
  return ((sorted[(sorted.length - 1) >> 1] ?? 0) + (sorted[sorted.length >> 1] ?? 0)) / 2;
}

function joinStrings([list, ...marks]: unknown[]): string | null {
  const items = [list].flat().filter((item) => item !== null);
  const [delimiter = '', prefix = '', suffix = ''] = marks.map((mark) => (typeof mark === 'string' ? mark : ''));
  if (list === null || !items.every((item) => typeof item === 'string')) return null;
  return prefix + boundedJoin(items, delimiter) + suffix;
}

function valueAt(context: unknown, keys: unknown): unknown {
  const step = (inner: unknown, key: unknown) =>
    isContext(inner) && typeof key === 'string' && Object.hasOwn(inner, key) ? inner[key] : null;
  return Array.isArray(keys) && keys.length === 0 ? null : [keys].flat().reduce(step, context);
}

function mergeContexts(values: unknown[]): unknown {
  const contexts = values.flat();
  return contexts.every(isContext) ? Object.fromEntries(contexts.flatMap(Object.entries)) : null;
}

function lastDayOfMonth(value: unknown): unknown {
  if (!(value instanceof FeelDate || value instanceof FeelDateTime)) return null;
  return date(value.unwrap().with({ day: 31 }).toString().slice(0, 10));
}

/** What Camunda 8 has, and feelin lacks or does otherwise. */
export const CAMUNDA_FUNCTIONS = new Map(
  Object.entries({
    now: define([], (_, environment) => fromZoned(currentDate(environment).time)),
    today: define([], (_, environment) => date(currentDate(environment).time.toPlainDate().toString())),
    'date and time': define(['date', 'time'], ([first, second]) => {
      if (typeof second !== 'string') return combineDateAndTime(first, second);
      const time = zonedOf(first)?.withTimeZone(second === 'Z' ? 'UTC' : second);
      return time ? fromZoned(time) : null;
    }),
    'last day of month': define(['date'], ([value]) => lastDayOfMonth(value)),
    'years and months duration': define(['from', 'to'], ([from, to]) => monthsBetween(from, to)),
    cycle: define(['repetitions', 'interval'], cycle),
    uuid: define([], (_, environment) => randomUuid(environment)),
    'random number': define([], (_, environment) => environment.random()),

    'is defined': define(['value'], ([value]) => value !== null && value !== undefined),
    'get or else': define(['value', 'default'], ([value, fallback]) => value ?? fallback),
    assert: define(['value', 'condition', 'cause'], ([value, condition]) => {
      // The cause is left out: it may be built from variables.
      if (condition !== true) throw new ExpressionError('the condition of its "assert" does not hold');
      return value;
    }),
    'get value': define(['context', 'key', 'keys', 'm'], ([context, key, keys, m]) =>
      valueAt(context ?? m, key ?? keys),
    ),
    put: define(['context', 'key', 'value'], ([context, key, value = null]) =>
      isContext(context) && typeof key === 'string' ? { ...context, [key]: value } : null,
    ),
    'put all': define(['...contexts'], mergeContexts),

    'is blank': onStrings(['string'], (text) => text.trim() === ''),
    trim: onStrings(['string'], (text) => text.trim()),
    'to base64': onStrings(['value'], (text) => Buffer.from(text).toString('base64')),
    'from base64': onStrings(['value'], (text) => Buffer.from(text, 'base64').toString()),
    'to json': define(['value'], ([value]) => JSON.stringify(feelToJson(value))),
    'from json': onStrings(['value'], parseJson),
    'string join': define(['list', 'delimiter', 'prefix', 'suffix'], joinStrings),

    matches: onStrings(['input', 'pattern', 'flags'], (text, pattern, flags) => javaRegex(pattern, flags).test(text)),
    replace: onStrings(['input', 'pattern', 'replacement', 'flags'], (text, pattern, replacement, flags) =>
      replaceMatches(text, javaRegex(pattern, flags), replacement),
    ),
    split: onStrings(['string', 'delimiter'], (text, pattern) => splitAtMatches(text, javaRegex(pattern), -1)),
    extract: onStrings(['string', 'pattern'], (text, pattern) => text.match(javaRegex(pattern))?.slice() ?? []),

    'is empty': onList(['list'], (list) => list.length === 0),
    'duplicate values': onList(['list'], duplicates),
    // feelin finds a date or a context only if it is the very same object.
    'list contains': onItems(['list', 'element'], (list, element) => list.some((item) => isEqual(item, element))),
    'index of': onItems(['list', 'match'], (list, match) =>
      list.flatMap((item, index) => (isEqual(item, match) ? index + 1 : [])),
    ),
    partition: onList(['list', 'size'], partition),
    min: define(['...list'], least),
    max: define(['...list'], greatest),
    median: define(['...list'], median),

    ...Object.fromEntries([...ROUNDINGS].map(([name, round]) => [name, rounded(name, round)])),
    ...Object.fromEntries(
      [...RANGE_RELATIONS].map(([name, holds]) => [name, define(['a', 'b'], ([a, b]) => holds(a, b))]),
    ),
  }),
);
