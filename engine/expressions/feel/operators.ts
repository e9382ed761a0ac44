import { isRange } from 'feelin';
import type { Allowance } from './allowance.js';
import { scaleDuration } from './durations.js';
import { feelFunction } from './feelin-functions.js';
import { ORDERINGS } from './ordering.js';
import { fromZoned, zonedOf } from './values.js';

const feelinAdd = feelFunction('function(a, b) a + b');
const feelinSubtract = feelFunction('function(a, b) a - b');

/** As a function, its result is measured. Otherwise a string could double until memory is full. */
function add(left: unknown, right: unknown): unknown {
  if (typeof left === 'number' && typeof right === 'number') return left + right;
  return typeof left === 'string' && typeof right === 'string' ? left + right : feelinAdd(left, right);
}

/** feelin subtracts the readings of two clocks, whatever their zones. */
function subtract(left: unknown, right: unknown): unknown {
  if (typeof left === 'number' && typeof right === 'number') return left - right;
  const [end, start] = [zonedOf(left), zonedOf(right)];
  if (!end || !start) return feelinSubtract(left, right);
  return feelinSubtract(fromZoned(end.withTimeZone('UTC')), fromZoned(start.withTimeZone('UTC')));
}

/** feelin multiplies only numbers. */
function multiply(left: unknown, right: unknown): unknown {
  if (typeof left !== 'number') return scaleDuration(left, right);
  return typeof right === 'number' ? left * right : scaleDuration(right, left);
}

function loopOver(list: unknown, _: unknown, allowance: Allowance): unknown {
  if (isRange(list)) {
    const numbers = loopBetween(list.start, list.end, allowance);
    return numbers?.filter((number) => list.includes(number)) ?? null;
  }
  if (!Array.isArray(list)) return null;
  allowance.chargeRounds(list.length);
  return list;
}

function loopBetween(first: unknown, last: unknown, allowance: Allowance): number[] | null {
  if (typeof first !== 'number' || typeof last !== 'number') return null;
  const length = Math.floor(Math.abs(last - first)) + 1;
  allowance.chargeRounds(length);
  return Array.from({ length }, (_, round) => first + Math.sign(last - first) * round);
}

/** In place of feelin's own. `in` and `..` are those of a loop. */
export const OPERATORS = new Map<string, (left: unknown, right: unknown, allowance: Allowance) => unknown>([
  ['in', loopOver],
  ['..', loopBetween],
  ['+', add],
  ['-', subtract],
  ['*', multiply],
  ...ORDERINGS,
]);
