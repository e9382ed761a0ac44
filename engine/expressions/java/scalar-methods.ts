import { isSameJson } from '../../json-values.js';
import { methods } from './call.js';
import { printAsJava, toBoolean, toDouble } from './coercion.js';
import { double, plain, type Value } from './values.js';

/** What every Java object has. */
export const OBJECT_METHODS = methods<Value>({
  equals: (value, call) => isSameJson(plain(value), plain(call.value(0))),
  toString: (value: Value) => printAsJava(value),
});

export const NUMBER_METHODS = methods<number>({
  intValue: Math.trunc,
  longValue: Math.trunc,
  shortValue: Math.trunc,
  doubleValue: double,
  floatValue: double,
  isNaN: Number.isNaN,
  compareTo: (number, call) => Math.sign(number - toDouble(call.value(0))),
});

export const BOOLEAN_METHODS = methods<boolean>({
  booleanValue: (value) => value,
  compareTo: (value, call) => Number(value) - Number(toBoolean(call.value(0))),
});
