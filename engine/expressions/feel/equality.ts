import { FeelDuration } from 'feelin';
import { feelFunction } from './feelin-functions.js';

const feelinIsEqual = feelFunction('function(a, b) a = b');

/** Null if the two are of different types. */
export function isEqual(left: unknown, right: unknown): boolean | null {
  if (left === null || right === null) return left === right;
  if (typeof left !== 'object' || typeof right !== 'object')
    return typeof left === typeof right ? left === right : null;
  // feelin compares long durations in whole months.
  if (left instanceof FeelDuration && right instanceof FeelDuration) {
    return left.yearsMonths === right.yearsMonths ? left.iso === right.iso : null;
  }
  return feelinIsEqual(left, right) as boolean | null;
}
