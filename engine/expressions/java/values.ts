import type { Json } from '../../json.js';
import { kindOf } from '../../json-values.js';
import { ExpressionError } from '../expression.js';
import type { Call } from './call.js';

/** Java tells 3.0 from 3: they print differently, and coerce a string differently. JSON does not, hence this mark. */
export class WholeDouble {
  constructor(readonly value: number) {}
}

/** Stands in for an object of Camunda's Java API. It lasts for one evaluation; what is stored is its JSON. */
export abstract class JavaObject {
  /** For messages, such as `a date`. */
  abstract readonly kind: string;
  /** Undefined if it has no such method. */
  abstract invoke(call: Call): Value | undefined;
  abstract toJson(): Json;

  toString(): string {
    return JSON.stringify(this.toJson());
  }
}

export type Value = Json | WholeDouble | JavaObject;

export const double = (value: number): Value => (Number.isInteger(value) ? new WholeDouble(value) : value);

export const isDouble = (value: Value): boolean =>
  typeof value === 'number' ? !Number.isInteger(value) : value instanceof WholeDouble;

export function plain(value: Value): Json {
  if (typeof value !== 'object') return value;
  if (value instanceof WholeDouble) return value.value;
  return value instanceof JavaObject ? value.toJson() : value;
}

/** For a value that leaves the expression. */
export function toJson(value: Value): Json {
  const json = plain(value);
  if (typeof json !== 'number') return json;
  if (!Number.isFinite(json)) throw new ExpressionError('its result is not a finite number');
  // JSON has no negative zero.
  return json === 0 ? 0 : json;
}

export const describe = (value: Value): string => (value instanceof JavaObject ? value.kind : kindOf(plain(value)));
