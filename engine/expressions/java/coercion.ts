import { isObject } from '../../json-values.js';
import { ExpressionError } from '../expression.js';
import { describe, isDouble, JavaObject, plain, type Value, WholeDouble } from './values.js';

const LONG = /^[+-]?\d+$/;
const DOUBLE = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?[df]?$/i;

export function toLong(value: Value): number {
  if (typeof value === 'string' && value !== '' && !LONG.test(value)) throw cannotCoerce(value, 'a whole number');
  return Math.trunc(toDouble(value));
}

export function toDouble(value: Value): number {
  const json = plain(value);
  if (typeof json === 'number') return json;
  if (json === null || json === '') return 0;
  if (typeof json === 'string' && DOUBLE.test(json.trim())) return Number.parseFloat(json);
  throw cannotCoerce(value, 'a number');
}

export function toBoolean(value: Value): boolean {
  if (typeof value === 'boolean') return value;
  const json = plain(value);
  if (json === null || typeof json === 'boolean') return json === true;
  if (typeof json === 'string') return json.toLowerCase() === 'true';
  throw cannotCoerce(value, 'true or false');
}

export const toText = (value: Value): string => (value === null ? '' : printAsJava(value));

export function printAsJava(value: Value): string {
  if (typeof value === 'string') return value;
  if (value instanceof JavaObject) return value.toString();
  if (value instanceof WholeDouble) return printDouble(value.value);
  if (typeof value === 'number' && isDouble(value)) return printDouble(value);
  if (Array.isArray(value)) return `[${value.map(printAsJava).join(', ')}]`;
  if (!isObject(value)) return String(value);
  const entries = sortedKeys(value).map((key) => `${key}=${printAsJava(value[key] ?? null)}`);
  return `{${entries.join(', ')}}`;
}

/** Sorted, because the order of keys does not survive storage. */
export const sortedKeys = (object: object): string[] => Object.keys(object).sort();

function printDouble(value: number): string {
  const size = Math.abs(value);
  const text = size === 0 || (size >= 1e-3 && size < 1e7) ? String(value) : value.toExponential();
  return text.replace(/^(-?\d+)(?=e|$)/, '$1.0').replace(/e\+?/, 'E');
}

export const cannotCoerce = (value: Value, wanted: string): ExpressionError =>
  new ExpressionError(`it met ${describe(value)} that cannot be read as ${wanted}`);
