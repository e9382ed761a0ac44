import type { Json, Variables } from '../../json.js';
import { isObject } from '../../json-values.js';
import { copyJson } from '../data.js';
import { type Environment, ExpressionError } from '../expression.js';
import { cannotCoerce, toLong, toText } from './coercion.js';
import { plain, toJson, type Value } from './values.js';

export type Method<Self> = (self: Self, call: Call) => Value;
export type Methods<Self> = ReadonlyMap<string, Method<Self>>;

/** A map, so that a name such as `constructor` finds nothing. */
export const methods = <Self>(byName: Record<string, Method<Self>>): Methods<Self> => new Map(Object.entries(byName));

/** Puts a changed copy where the original came from. Values themselves never change. */
export type Save = (changed: Json) => void;

/** One call of a method. Its arguments are coerced as the method reads them. */
export class Call {
  #readCount = 0;

  constructor(
    readonly name: string,
    readonly values: readonly Value[],
    readonly environment: Environment,
    /** Undefined if the receiver is not a variable. */
    readonly save?: Save,
  ) {}

  /** Undefined if there is no such method. */
  on<Self>(self: Self, available: Methods<Self>): Value | undefined {
    const result = available.get(this.name)?.(self, this);
    // An argument that was not read belongs to an overload that we lack, so the result would be wrong.
    if (result !== undefined && this.#readCount < this.values.length) throw this.fault('was given too many arguments');
    return result;
  }

  has(index: number): boolean {
    return index < this.values.length;
  }

  value(index: number): Value {
    const value = this.values[index];
    if (value === undefined) throw this.fault('was given too few arguments');
    this.#readCount = Math.max(this.#readCount, index + 1);
    return value;
  }

  json(index: number): Json {
    return toJson(this.value(index));
  }

  /** For an argument that will be kept. */
  copy(index: number): Json {
    return copyJson(this.json(index));
  }

  text(index: number): string {
    const value = this.value(index);
    if (value === null) throw this.fault('was given null where it needs a string');
    return toText(value);
  }

  textOrNull(index: number): string | null {
    return this.value(index) === null ? null : this.text(index);
  }

  integer(index: number): number {
    return toLong(this.value(index));
  }

  /** A position from 0 up to and including `last`. */
  position(index: number, last: number): number {
    const position = this.integer(index);
    if (!(position >= 0 && position <= last)) throw this.fault('was given a position that is out of range');
    return position;
  }

  list(index: number): Json[] {
    const json = plain(this.value(index));
    if (!Array.isArray(json)) throw cannotCoerce(json, 'a list');
    return json;
  }

  map(index: number): Variables {
    const json = plain(this.value(index));
    if (!isObject(json)) throw cannotCoerce(json, 'an object');
    return json;
  }

  /** Replaces the receiver, and gives the method's result. */
  change(changed: Json, result: Value = null): Value {
    if (!this.save) throw this.fault('can change only a variable, or a part of one');
    this.save(copyJson(changed));
    return result;
  }

  fault(clause: string): ExpressionError {
    return new ExpressionError(`"${this.name}" ${clause}`);
  }
}
