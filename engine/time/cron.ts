import { type CronDialect, type DayRule, parseDays } from './cron-days.js';
import { type CronField, parseValues } from './cron-field.js';

export type { CronDialect };

/** The values of each field are in ascending order. */
export interface Cron {
  readonly seconds: readonly number[];
  readonly minutes: readonly number[];
  readonly hours: readonly number[];
  readonly allowsDay: DayRule;
  readonly months: readonly number[];
  readonly years: readonly number[] | 'every';
  /** It means "every so often" and not a time of day, so it goes on in the hour that the clocks show again. */
  readonly isRhythm: boolean;
}

const SIXTY: CronField = { min: 0, max: 59 };
const HOURS: CronField = { min: 0, max: 23 };
const MONTHS: CronField = { min: 1, max: 12, names: 'JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC'.split(' ') };
const YEARS: CronField = { min: 1970, max: 9999 };

const MACROS = new Map([
  ['@YEARLY', '0 0 0 1 1 ?'],
  ['@ANNUALLY', '0 0 0 1 1 ?'],
  ['@MONTHLY', '0 0 0 1 * ?'],
  ['@WEEKLY', '0 0 0 ? * SUN'],
  ['@DAILY', '0 0 0 * * ?'],
  ['@MIDNIGHT', '0 0 0 * * ?'],
  ['@HOURLY', '0 0 * * * ?'],
]);

type Fields = NonNullable<ReturnType<typeof splitFields>>;

function splitFields(text: string) {
  const upperCase = text.trim().toUpperCase();
  const fields = (MACROS.get(upperCase) ?? upperCase).split(/\s+/);
  const [second = '', minute = '', hour = '', dayOfMonth = '', month = '', weekday = '', year] = fields;
  return fields.length <= 7 ? { second, minute, hour, dayOfMonth, month, weekday, year } : undefined;
}

/**
 * Quartz needs exactly one `?` and has no weekday 0; Spring has no year. Camunda 7 went from Quartz to Spring in 7.24,
 * so the text can say more than the kind of model does.
 */
function onlyDialectFor({ dayOfMonth, weekday, year }: Fields): CronDialect | undefined {
  if ((dayOfMonth === '?') === (weekday === '?') || /(?:^|[,-])0+(?!\d)/.test(weekday)) return 'spring';
  return year === undefined ? undefined : 'quartz';
}

export function parseCron(text: string, dialect: CronDialect): Cron | undefined {
  const fields = splitFields(text);
  if (!fields) return undefined;
  const seconds = parseValues(fields.second, SIXTY);
  const minutes = parseValues(fields.minute, SIXTY);
  const hours = parseValues(fields.hour, HOURS);
  const allowsDay = parseDays(fields.dayOfMonth, fields.weekday, onlyDialectFor(fields) ?? dialect);
  const months = parseValues(fields.month, MONTHS);
  const years = fields.year === undefined || fields.year === '*' ? 'every' : parseValues(fields.year, YEARS);
  if (!seconds || !minutes || !hours || !allowsDay || !months || !years) return undefined;
  const isRhythm = hours.length === 24 || (minutes.length > 1 && /[*/-]/.test(fields.minute));
  return { seconds, minutes, hours, allowsDay, months, years, isRhythm };
}

/**
 * Whether the dialect decides which weekdays a text means: Quartz counts from Sunday, and Spring from Monday. A lone `L`,
 * and a step that names no first day, count from there too.
 */
export function countsWeekdaysByNumber(text: string): boolean {
  const fields = splitFields(text);
  return fields !== undefined && !onlyDialectFor(fields) && /(?:^|[,-])(?:[\dL]|\*?\/)/.test(fields.weekday);
}
