import type { Failure } from '../contract.js';
import {
  type Compilation,
  type Environment,
  type Expression,
  ExpressionError,
  UnknownVariable,
} from '../expressions/expression.js';
import { compileFeel } from '../expressions/feel.js';
import { compileJuel, hasJuel } from '../expressions/juel/compile.js';
import { StretchFailed } from '../failure.js';
import { addFirst } from '../groups.js';
import type { Json } from '../json.js';
import { kindOf } from '../json-values.js';
import { isStorable } from '../storable.js';
import type { FileReading, Reading } from './reading.js';

/** A value in a model that is a literal or an expression. Evaluating it may fail the stretch. */
export type Setting<Value> = (environment: Environment) => Value;

export interface SettingType<Value> {
  /** Completes "… is needed". */
  readonly wanted: string;
  /** Undefined if the value does not fit. A literal comes as a string. */
  convert(value: Json): Value | undefined;
}

/** Which setting of which element, for messages. */
export interface SettingAt {
  readonly id: string;
  readonly setting: string;
}

const MAX_EXPRESSION_LENGTH = 100_000;

export const isExpression = (text: string): boolean => text.startsWith('=') || hasJuel(text);

/** Stands in for a setting that was refused. A file with an error gives no model, so it never runs. */
export const refusedSetting = (): never => {
  throw new Error('A model that was refused is being run.');
};

export const failing = (failure: Failure) => (): never => {
  throw new StretchFailed(failure);
};

/** A literal is checked now; an expression is compiled now, and its value checked each time. */
export function readSetting<Value>(
  place: SettingAt,
  text: string,
  type: SettingType<Value>,
  reading: Reading,
): Setting<Value> {
  if (isExpression(text)) return typed(place, type, compile(place, text, compileEither, reading));
  const value = type.convert(text);
  if (value === undefined) reading.findings.error(place.id, invalidSetting(place, `${type.wanted} is needed`));
  return value === undefined ? refusedSetting : () => value;
}

/** FEEL after an equals sign, as Camunda 8 writes it. Else JUEL. */
export const compileEither = (text: string, compilation: Compilation): Expression =>
  text.startsWith('=') ? compileFeel(text.slice(1), compilation) : compileJuel(text, compilation);

/** Compiles with one language's compiler. What it refuses becomes a finding, and what it calls becomes a need. */
export function compile(
  place: SettingAt,
  source: string,
  compiler: (source: string, compilation: Compilation) => Expression,
  reading: Reading,
): Expression {
  return orRefuse(place, reading, refusedSetting, () => {
    checkLength(source);
    return withCompilation(place, reading, (compilation) => compiler(source, compilation));
  });
}

export function checkLength(source: string): void {
  if (source.length > MAX_EXPRESSION_LENGTH) {
    throw new ExpressionError(`it is longer than ${MAX_EXPRESSION_LENGTH} characters`);
  }
}

export function withCompilation<Result>(
  { id }: SettingAt,
  reading: Reading,
  work: (compilation: Compilation) => Result,
): Result {
  const functions = new Set<string>();
  const result = work({ budget: reading.compileBudget, functions });
  for (const name of functions) addFirst(reading.needs.functions, name, id);
  return result;
}

/** Turns an `ExpressionError` while reading into a finding. */
export function orRefuse<Result>(
  place: SettingAt,
  { findings }: FileReading,
  standIn: Result,
  read: () => Result,
): Result {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof ExpressionError)) throw error;
    findings.error(place.id, invalidSetting(place, error.message));
    return standIn;
  }
}

/** Turns an `ExpressionError` while running into a failure of the stretch that names the place. */
export function guarded<E extends Environment, Value>(place: SettingAt, evaluate: (environment: E) => Value) {
  return (environment: E): Value => {
    try {
      return evaluate(environment);
    } catch (error) {
      throw error instanceof ExpressionError ? new StretchFailed(settingFailed(place, error)) : error;
    }
  };
}

export const unlessUnknown =
  <Otherwise>(expression: Expression, otherwise: Otherwise) =>
  (environment: Parameters<Expression>[0]): Json | Otherwise => {
    try {
      return expression(environment);
    } catch (error) {
      if (error instanceof UnknownVariable) return otherwise;
      throw error;
    }
  };

export const typed = <Value>(place: SettingAt, type: SettingType<Value>, expression: Expression): Setting<Value> =>
  guarded(place, (environment: Environment) => {
    const json = expression(environment);
    const value = type.convert(json);
    if (value !== undefined) return value;
    const isBroken = [json].flat().some((each) => typeof each === 'string' && !isStorable(each));
    const given = isBroken ? 'a text with a NUL character or half of a surrogate pair' : kindOf(json);
    throw new ExpressionError(`it gave ${given}, where ${type.wanted} is needed`);
  });

export const invalidSetting = ({ id, setting }: SettingAt, cause: string): Failure => ({
  code: 'INVALID_SETTING',
  message: `The ${setting} of "${id}" cannot be used: ${cause}.`,
  fix: 'Correct it. FEEL is written as "= name", JUEL as "${name}", and a script in standard JavaScript.',
});

const settingFailed = ({ id, setting }: SettingAt, cause: ExpressionError): Failure => ({
  code: setting === 'condition' ? 'CONDITION_FAILED' : 'EXPRESSION_FAILED',
  message: `The ${setting} of "${id}" failed: ${cause.message}.`,
  fix: 'Check the variables that it reads, correct the dossier and retry. If the expression is at fault, correct the model.',
});
