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

/** In months or in milliseconds, by its kind. */
const sizeOf = (length: FeelDuration): number =>
  length.yearsMonths ? length.years * 12 + length.months : length.unwrap().total('milliseconds');

function resized({ yearsMonths }: FeelDuration, size: number): FeelDuration | null {
  if (yearsMonths) return ofMonths(Math.trunc(size));
  return Number.isSafeInteger(Math.round(size)) ? duration(Math.round(size)) : null;
}

export const scaleDuration = (length: unknown, factor: unknown): FeelDuration | null =>
  length instanceof FeelDuration && typeof factor === 'number' ? resized(length, sizeOf(length) * factor) : null;

/** By a number, or by a duration of the same kind. */
export function divideDuration(length: unknown, divisor: unknown): FeelDuration | number | null {
  if (!(length instanceof FeelDuration)) return null;
  if (typeof divisor === 'number') return divisor === 0 ? null : resized(length, sizeOf(length) / divisor);
  const isAlike = divisor instanceof FeelDuration && divisor.yearsMonths === length.yearsMonths;
  return isAlike && sizeOf(divisor) !== 0 ? sizeOf(length) / sizeOf(divisor) : null;
}

/** An ISO 8601 repeating interval, for a timer. With no count, it has no end. */
export function cycle([first, second]: unknown[]): string | null {
  const [count = null, interval] = second === undefined ? [null, first] : [first, second];
  if (!(interval instanceof FeelDuration)) return null;
  if (count === null) return `R/${interval}`;
  return typeof count === 'number' && Number.isSafeInteger(count) && count >= 0 ? `R${count}/${interval}` : null;
}
