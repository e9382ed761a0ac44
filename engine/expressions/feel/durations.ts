import { duration, FeelDate, FeelDateTime, FeelDuration } from 'feelin';

const hasDate = (value: unknown) => value instanceof FeelDate || value instanceof FeelDateTime;

const ofMonths = (months: number) => duration(`${months < 0 ? '-' : ''}P${Math.abs(months)}M`);

/** Whole months only. feelin keeps the days that are left over. */
export function monthsBetween(from: unknown, to: unknown): FeelDuration | null {
  if (!hasDate(from) || !hasDate(to)) return null;
  const months = (to.year - from.year) * 12 + to.month - from.month;
  const isLastPartial = months * (to.day - from.day) < 0;
  return ofMonths(isLastPartial ? months - Math.sign(months) : months);
}

export function scaleDuration(length: unknown, factor: unknown): FeelDuration | null {
  if (!(length instanceof FeelDuration) || typeof factor !== 'number') return null;
  if (length.yearsMonths) return ofMonths(Math.trunc((length.years * 12 + length.months) * factor));
  const milliseconds = Math.round(length.unwrap().total('milliseconds') * factor);
  return Number.isSafeInteger(milliseconds) ? duration(milliseconds) : null;
}

/** An ISO 8601 repeating interval, for a timer. With no count, it has no end. */
export function cycle([first, second]: unknown[]): string | null {
  const [count = null, interval] = second === undefined ? [null, first] : [first, second];
  if (!(interval instanceof FeelDuration)) return null;
  if (count === null) return `R/${interval}`;
  return typeof count === 'number' && Number.isSafeInteger(count) && count >= 0 ? `R${count}/${interval}` : null;
}
