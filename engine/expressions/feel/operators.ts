import { FeelDate, FeelDateTime, FeelDuration, FeelTime, isRange } from 'feelin';
import type { Allowance } from './allowance.js';
import { divideDuration, scaleDuration } from './durations.js';
import { feelFunction } from './feelin-functions.js';
import { ORDERINGS } from './ordering.js';
import { fromZoned, zonedOf } from './values.js';

const feelinAdd = feelFunction('function(a, b) a + b');
const feelinSubtract = feelFunction('function(a, b) a - b');

/** As a function, its result is measured. Otherwise a string could double until memory is full. */
function add(left: unknown, right: unknown): unknown {
  if (typeof left === 'number' && typeof right === 'number') return left + right;
  if (typeof left === 'string' && typeof right === 'string') return left + right;
  return left instanceof FeelDuration ? shift(right, left, feelinAdd) : shift(left, right, feelinAdd);
}

/** feelin turns a date into a date and time if the duration has hours, and lets months pass on a clock. */
function shift(value: unknown, length: unknown, move: typeof feelinAdd): unknown {
  if (!(length instanceof FeelDuration) || (value instanceof FeelTime && length.yearsMonths)) return null;
  const moved = move(value, length);
  return value instanceof FeelDate && moved instanceof FeelDateTime
    ? new FeelDate(moved.unwrap().toPlainDate())
    : moved;
}

/** feelin subtracts the readings of two clocks, whatever their zones. */
function subtract(left: unknown, right: unknown): unknown {
  if (typeof left === 'number' && typeof right === 'number') return left - right;
  if (right instanceof FeelDuration) return shift(left, right, feelinSubtract);
  if (left instanceof FeelDuration || left instanceof FeelTime !== right instanceof FeelTime) return null;
  const [end, start] = [left, right].map(inUtc);
  if (end && start) return feelinSubtract(end, start);
  // Without a zone, a reading is no moment.
  if (zonedOf(left) || zonedOf(right)) return null;
  return feelinSubtract(left, right);
}

/** A date counts from its midnight in UTC. Undefined for what has no zone. */
function inUtc(value: unknown): unknown {
  const time = zonedOf(value);
  if (time) return fromZoned(time.withTimeZone('UTC'));
  return value instanceof FeelDate ? value : undefined;
}

/** feelin divides only numbers. */
function divide(left: unknown, right: unknown): unknown {
  if (typeof left !== 'number') return divideDuration(left, right);
  return typeof right === 'number' && right !== 0 ? left / right : null;
}

/** feelin multiplies only numbers. */
function multiply(left: unknown, right: unknown): unknown {
  if (typeof left !== 'number') return scaleDuration(left, right);
  return typeof right === 'number' ? left * right : scaleDuration(right, left);
}

export function loopOver(list: unknown, _: unknown, allowance: Allowance): unknown {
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
  ['/', divide],
  ...ORDERINGS,
]);
