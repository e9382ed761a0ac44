import type { Json } from '../../json.js';
import { isObject, ownValue } from '../../json-values.js';
import { type Environment, ExpressionError } from '../expression.js';
import { Call } from './call.js';
import { cannotCoerce, toLong } from './coercion.js';
import { RESULT_METHODS } from './decision-result.js';
import { tryInvoke } from './invoke.js';
import { SpinList } from './spin.js';
import { describe, JavaObject, plain, type Value, WholeDouble } from './values.js';

/** Both `base.key` and `base[key]`. What a map or a list lacks is null; on anything else, it calls a getter. */
export function property(base: NonNullable<Value>, key: Value, environment: Environment): Value | undefined {
  if (key === null) return null;
  if (base instanceof SpinList) return toIndex(key) in base.node.list ? base.node.element(toIndex(key)) : null;
  if (typeof base !== 'object' || base instanceof JavaObject || base instanceof WholeDouble) {
    return typeof key === 'string' ? callGetter(base, key, environment) : undefined;
  }
  if (Array.isArray(base)) {
    const isOfResult = typeof key === 'string' && RESULT_METHODS.has(getterOf(key));
    return isOfResult ? callGetter(base, key, environment) : (base[toIndex(key)] ?? null);
  }
  return typeof key === 'string' ? (ownValue(base, key) ?? null) : null;
}

/** A copy of a map or a list, with one entry replaced. */
export function withProperty(base: Value, key: Value, entry: Json): Json {
  const json = plain(base);
  if (Array.isArray(json)) return json.toSpliced(toIndex(key), 1, entry);
  if (isObject(json) && typeof key === 'string') return { ...json, [key]: entry };
  throw new ExpressionError(`it cannot change a part of ${describe(base)}`);
}

function toIndex(key: Value): number {
  if (key === '') throw cannotCoerce(key, 'a position');
  return typeof key === 'boolean' ? Number(key) : toLong(key);
}

const getterOf = (name: string, verb = 'get'): string => verb + name.charAt(0).toUpperCase() + name.slice(1);

function callGetter(base: Value, name: string, environment: Environment): Value | undefined {
  const value = tryInvoke(base, new Call(getterOf(name), [], environment));
  return value === undefined ? tryInvoke(base, new Call(getterOf(name, 'is'), [], environment)) : value;
}
