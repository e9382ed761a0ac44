import { isObject, isSameJson, kindOf, ownValue } from '../../json-values.js';
import { ExpressionError } from '../expression.js';
import { cannotCoerce, double, isDouble, plain, toBoolean, toDouble, toLong, toText, type Value } from './values.js';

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
  if (isDouble(left) || isDouble(right)) return toDouble(left) === toDouble(right);
  if (typeof left === 'number' || typeof right === 'number') return toLong(left) === toLong(right);
  if (typeof left === 'boolean' || typeof right === 'boolean') return toBoolean(left) === toBoolean(right);
  if (typeof left === 'string' || typeof right === 'string') return toText(left) === toText(right);
  return isSameJson(plain(left), plain(right));
}

export function isLess(left: Value, right: Value): boolean {
  if (left === right || left === null || right === null) return false;
  if (isDouble(left) || isDouble(right)) return toDouble(left) < toDouble(right);
  if (typeof left === 'number' || typeof right === 'number') return toLong(left) < toLong(right);
  if (typeof left === 'string' || typeof right === 'string') return toText(left) < toText(right);
  if (typeof left === 'boolean' && typeof right === 'boolean') return right;
  throw new ExpressionError(`it cannot order ${kindOf(plain(left))} and ${kindOf(plain(right))}`);
}

export const isAtMost = (left: Value, right: Value): boolean =>
  left === right || (left !== null && right !== null && !isLess(right, left));

export function isEmpty(value: Value): boolean {
  const json = plain(value);
  if (Array.isArray(json)) return json.length === 0;
  return isObject(json) ? Object.keys(json).length === 0 : json === null || json === '';
}

/** Both `base.key` and `base[key]`. What is missing is null. */
export function member(base: Value, key: Value): Value {
  const json = plain(base);
  if (json === null || key === null) return null;
  if (isObject(json)) return typeof key === 'string' ? (ownValue(json, key) ?? null) : null;
  if (!Array.isArray(json)) throw cannotCoerce(base, 'an object or a list');
  return json[toLong(key)] ?? null;
}
