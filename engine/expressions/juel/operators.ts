import { isObject, isSameJson } from '../../json-values.js';
import { ExpressionError } from '../expression.js';
import { toBoolean, toDouble, toLong, toText } from '../java/coercion.js';
import { DateTime, toInstant } from '../java/date-time.js';
import { describe, double, isDouble, plain, type Value } from '../java/values.js';

export type Operator = (left: Value, right: Value) => Value;

const looksDouble = (value: Value): boolean => isDouble(value) || (typeof value === 'string' && /[.eE]/.test(value));

const arithmetic =
  (calculate: (left: number, right: number) => number): Operator =>
  (left, right) => {
    if (left === null && right === null) return 0;
    if (looksDouble(left) || looksDouble(right)) return double(calculate(toDouble(left), toDouble(right)));
    const result = calculate(toLong(left), toLong(right));
    if (Number.isNaN(result)) throw new ExpressionError('it divided by zero');
    return result;
  };

export const add = arithmetic((left, right) => left + right);
export const subtract = arithmetic((left, right) => left - right);
export const multiply = arithmetic((left, right) => left * right);
export const remainder = arithmetic((left, right) => left % right);
export const divide: Operator = (left, right) =>
  left === null && right === null ? 0 : double(toDouble(left) / toDouble(right));

export const negate = (value: Value): Value => subtract(0, value);

export function equals(left: Value, right: Value): boolean {
  if (left === right) return true;
  if (left === null || right === null) return false;
  if (typeof left === typeof right && typeof left !== 'object') return false;
  if (left instanceof DateTime) return isSameDate(left, right);
  if (right instanceof DateTime) return isSameDate(right, left);
  if (isDouble(left) || isDouble(right)) return toDouble(left) === toDouble(right);
  if (typeof left === 'number' || typeof right === 'number') return toLong(left) === toLong(right);
  if (typeof left === 'boolean' || typeof right === 'boolean') return toBoolean(left) === toBoolean(right);
  if (typeof left === 'string' || typeof right === 'string') return toText(left) === toText(right);
  return isSameJson(plain(left), plain(right));
}

function isSameDate({ time }: DateTime, other: Value): boolean {
  const date = typeof other === 'string' ? DateTime.parse(other, time.timeZoneId) : other;
  return date instanceof DateTime && date.time.epochMilliseconds === time.epochMilliseconds;
}

export function isLess(left: Value, right: Value): boolean {
  if (typeof left === 'number' && typeof right === 'number') return left < right;
  if (left === right || left === null || right === null) return false;
  if (left instanceof DateTime) return left.time.epochMilliseconds < toInstant(right, left.time.timeZoneId);
  if (right instanceof DateTime) return toInstant(left, right.time.timeZoneId) < right.time.epochMilliseconds;
  if (isDouble(left) || isDouble(right)) return toDouble(left) < toDouble(right);
  if (typeof left === 'number' || typeof right === 'number') return toLong(left) < toLong(right);
  if (typeof left === 'string' || typeof right === 'string') return toText(left) < toText(right);
  if (typeof left === 'boolean' && typeof right === 'boolean') return right;
  throw new ExpressionError(`it cannot order ${describe(left)} and ${describe(right)}`);
}

export const isAtMost = (left: Value, right: Value): boolean =>
  left === right || (left !== null && right !== null && !isLess(right, left));

export function isEmpty(value: Value): boolean {
  const json = plain(value);
  if (Array.isArray(json)) return json.length === 0;
  return isObject(json) ? Object.keys(json).length === 0 : json === null || json === '';
}
