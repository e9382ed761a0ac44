import { DAY_MS, type WallTime } from './zone.js';

const CALENDAR_DATE = /^(\d{4})-(\d\d?)(?:-(\d\d?))?$/;
const BASIC_CALENDAR_DATE = /^(\d{4})(\d\d)(\d\d)$/;
const ORDINAL_DATE = /^(\d{4})-(\d{3})$/;
const WEEK_DATE = /^(\d{4})-W(\d\d)(?:-([1-7]))?$/;

/** `Date.UTC` would take the years up to 99 for those from 1900. */
const midnightOf = (year: number, month: number, day: number) => new Date(0).setUTCFullYear(year, month - 1, day);
const yearOf = (wallTime: WallTime) => new Date(wallTime).getUTCFullYear();

function parseCalendarDate(text: string): WallTime | undefined {
  const [match, year, month, day = 1] = CALENDAR_DATE.exec(text) ?? BASIC_CALENDAR_DATE.exec(text) ?? [];
  if (!match) return undefined;
  const midnight = midnightOf(Number(year), Number(month), Number(day));
  return new Date(midnight).getUTCMonth() + 1 === Number(month) ? midnight : undefined;
}

function parseOrdinalDate(text: string): WallTime | undefined {
  const [match, year, day] = ORDINAL_DATE.exec(text) ?? [];
  if (!match) return undefined;
  const midnight = midnightOf(Number(year), 1, Number(day));
  return yearOf(midnight) === Number(year) ? midnight : undefined;
}

/** 4 January is always in week 1, and a week belongs to the year of its Thursday. */
function parseWeekDate(text: string): WallTime | undefined {
  const [match, year, week, weekday = 1] = WEEK_DATE.exec(text) ?? [];
  if (!match) return undefined;
  const inWeek = midnightOf(Number(year), 1, 4 + 7 * (Number(week) - 1));
  const sundayBefore = inWeek - (new Date(inWeek).getUTCDay() || 7) * DAY_MS;
  return yearOf(sundayBefore + 4 * DAY_MS) === Number(year) ? sundayBefore + Number(weekday) * DAY_MS : undefined;
}

/** The midnight that starts an ISO 8601 date. */
export const parseDate = (text: string): WallTime | undefined =>
  parseCalendarDate(text) ?? parseOrdinalDate(text) ?? parseWeekDate(text);
