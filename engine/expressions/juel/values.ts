import type { Json } from '../../json.js';
import { isObject, kindOf } from '../../json-values.js';
import { ExpressionError } from '../expression.js';

/** JUEL tells 3.0 from 3: they print differently, and coerce a string differently. JSON does not, hence this mark. */
export class WholeDouble {
  constructor(readonly value: number) {}
}

export type Value = Json | WholeDouble;

export const double = (value: number): Value => (Number.isInteger(value) ? new WholeDouble(value) : value);

export const plain = (value: Value): Json => (value instanceof WholeDouble ? value.value : value);

export const isDouble = (value: Value): boolean =>
  value instanceof WholeDouble || (typeof value === 'number' && !Number.isInteger(value));

const LONG = /^[+-]?\d+$/;
const DOUBLE = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

export function toLong(value: Value): number {
  if (typeof value === 'string' && value !== '' && !LONG.test(value)) throw cannotCoerce(value, 'a whole number');
  return Math.trunc(toDouble(value));
}

export function toDouble(value: Value): number {
  const json = plain(value);
  if (typeof json === 'number') return json;
  if (json === null || json === '') return 0;
  if (typeof json === 'string' && DOUBLE.test(json.trim())) return Number(json);
  throw cannotCoerce(value, 'a number');
}

export function toBoolean(value: Value): boolean {
  if (typeof value === 'boolean') return value;
  if (value === null) return false;
  if (typeof value === 'string') return value.toLowerCase() === 'true';
  throw cannotCoerce(value, 'true or false');
}

export const toText = (value: Value): string => (value === null ? '' : printAsJava(value));

function printAsJava(value: Value): string {
  if (value instanceof WholeDouble) return printDouble(value.value);
  if (typeof value === 'number' && isDouble(value)) return printDouble(value);
  if (Array.isArray(value)) return `[${value.map(printAsJava).join(', ')}]`;
  if (!isObject(value)) return String(value);
  // Sorted, because the order of keys does not survive storage.
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${key}=${printAsJava(value[key] ?? null)}`).join(', ')}}`;
}

function printDouble(value: number): string {
  const size = Math.abs(value);
  const text = size === 0 || (size >= 1e-3 && size < 1e7) ? String(value) : value.toExponential();
  return text.replace(/^(-?\d+)(?=e|$)/, '$1.0').replace(/e\+?/, 'E');
}

export const cannotCoerce = (value: Value, wanted: string): ExpressionError =>
  new ExpressionError(`it met ${kindOf(plain(value))} that cannot be read as ${wanted}`);
