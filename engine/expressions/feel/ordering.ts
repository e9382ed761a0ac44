import { FeelDate, FeelDateTime, FeelDuration, FeelTime } from 'feelin';
import { feelFunction } from './feelin-functions.js';

const feelinIsLess = feelFunction('function(a, b) a < b');

function areTemporalsOfOneType(left: unknown, right: unknown): boolean {
  if (left instanceof FeelDuration) return right instanceof FeelDuration && left.yearsMonths === right.yearsMonths;
  return [FeelDate, FeelTime, FeelDateTime].some((type) => left instanceof type && right instanceof type);
}

/** Null unless both are of one type that has an order. feelin would coerce them, as JavaScript does. */
function isLess(left: unknown, right: unknown): boolean | null {
  if (typeof left === 'number' && typeof right === 'number')
    return Number.isNaN(left) || Number.isNaN(right) ? null : left < right;
  if (typeof left === 'string' && typeof right === 'string') return left < right;
  return areTemporalsOfOneType(left, right) ? feelinIsLess(left, right) === true : null;
}

function isAtMost(left: unknown, right: unknown): boolean | null {
  const isMore = isLess(right, left);
  return isMore === null ? null : !isMore;
}

function isBetween(value: unknown, bounds: unknown): boolean | null {
  const [low, high] = bounds as unknown[];
  const [fromLow, toHigh] = [isAtMost(low, value), isAtMost(value, high)];
  return fromLow === null || toHigh === null ? null : fromLow && toHigh;
}

/** `between·` takes its bounds as a list, and has a name that no project's function can have. */
export const ORDERINGS = new Map<string, (left: unknown, right: unknown) => boolean | null>([
  ['<', isLess],
  ['<=', isAtMost],
  ['>', (left, right) => isLess(right, left)],
  ['>=', (left, right) => isAtMost(right, left)],
  ['between·', isBetween],
]);

export const least = (values: unknown[]): unknown => extreme(values, isLess);
export const greatest = (values: unknown[]): unknown => extreme(values, (left, right) => isLess(right, left));

function extreme(values: unknown[], beats: typeof isLess): unknown {
  const items = values.length === 1 ? values.flat() : values;
  let best: unknown = items[0] ?? null;
  for (const item of items) {
    const isBetter = beats(item, best);
    if (isBetter === null) return null;
    if (isBetter) best = item;
  }
  return best;
}
