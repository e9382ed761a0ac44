import { type CronField, parseList, parseRange, parseValue } from './cron-field.js';

export type CronDialect = 'quartz' | 'spring';

export interface Day {
  readonly dayOfMonth: number;
  /** 0 is Sunday. */
  readonly weekday: number;
  readonly daysInMonth: number;
}

export type DayRule = (day: Day) => boolean;

const [SUNDAY, SATURDAY] = [0, 6];
const DAYS_OF_MONTH: CronField = { min: 1, max: 31 };
const WEEKDAYS: Record<CronDialect, CronField> = {
  quartz: { min: 1, max: 7, names: ['SUN', 'MON', 'TUE', 'WED', 'THU', 'FRI', 'SAT'] },
  spring: { min: 1, max: 7, names: ['MON', 'TUE', 'WED', 'THU', 'FRI', 'SAT', 'SUN'], zeroIsMax: true },
};

const LAST_DAY = /^L(?:-([12]?\d|30))?(W)?$/;
const NEAREST_WORKDAY = /^(\d+)W$/;
const WEEKDAY_IN_MONTH = /^(\w+)(?:L|#([1-5]))$/;

/** The nearest day from Monday to Friday, which is never in another month. */
function isWorkdayNearest(target: number, { dayOfMonth, weekday, daysInMonth }: Day): boolean {
  if (target < 1 || target > daysInMonth) return false;
  const targetWeekday = (weekday + target - dayOfMonth + 35) % 7;
  if (targetWeekday === SATURDAY) return dayOfMonth === (target === 1 ? 3 : target - 1);
  if (targetWeekday === SUNDAY) return dayOfMonth === (target === daysInMonth ? target - 2 : target + 1);
  return dayOfMonth === target;
}

function parseDayOfMonth(text: string): DayRule | undefined {
  const [last, daysBefore = 0, workday] = LAST_DAY.exec(text) ?? [];
  if (last && workday) return (day) => isWorkdayNearest(day.daysInMonth - Number(daysBefore), day);
  if (last) return (day) => day.dayOfMonth === day.daysInMonth - Number(daysBefore);

  const [, targetText = ''] = NEAREST_WORKDAY.exec(text) ?? [];
  const target = parseValue(targetText, DAYS_OF_MONTH);
  if (target) return (day) => isWorkdayNearest(target, day);

  const days = parseRange(text, DAYS_OF_MONTH);
  return days && ((day) => days.includes(day.dayOfMonth));
}

function parseWeekday(text: string, dialect: CronDialect): DayRule | undefined {
  const toWeekday = (value: number) => (dialect === 'quartz' ? value - 1 : value % 7);
  if (text === 'L') return (day) => day.weekday === toWeekday(7);

  const [, valueText = '', nth] = WEEKDAY_IN_MONTH.exec(text) ?? [];
  const value = parseValue(valueText, WEEKDAYS[dialect]);
  if (value !== undefined) {
    return ({ dayOfMonth, weekday, daysInMonth }) =>
      weekday === toWeekday(value) && (nth ? Math.ceil(dayOfMonth / 7) === Number(nth) : dayOfMonth + 7 > daysInMonth);
  }

  const weekdays = parseRange(text, WEEKDAYS[dialect])?.map(toWeekday);
  return weekdays && ((day) => weekdays.includes(day.weekday));
}

/** A day must meet both fields, as in Spring. In Unix cron either would do. */
export function parseDays(dayOfMonthText: string, weekdayText: string, dialect: CronDialect): DayRule | undefined {
  const isOpen = (text: string) => text === '?' || text === '*';
  const fields = [
    isOpen(dayOfMonthText) ? [() => true] : parseList(dayOfMonthText, parseDayOfMonth),
    isOpen(weekdayText) ? [() => true] : parseList(weekdayText, (item) => parseWeekday(item, dialect)),
  ];
  if (!fields.every((rules) => rules !== undefined)) return undefined;
  return (day) => fields.every((rules) => rules.some((allows) => allows(day)));
}
