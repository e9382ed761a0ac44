import type { Failure } from '../contract.js';
import { type Environment, ExpressionError } from '../expressions/expression.js';
import { compileFeel } from '../expressions/feel.js';
import { compileJuel } from '../expressions/juel/compile.js';
import { StretchFailed } from '../failure.js';
import type { Json } from '../json.js';
import { kindOf } from '../json-values.js';
import type { FileReading } from './reading.js';

/** A value in a model that is a literal or an expression. Evaluating it may fail the stretch. */
export type Setting<Value> = (environment: Environment) => Value;

export interface SettingType<Value> {
  /** Completes "… is needed". */
  readonly wanted: string;
  /** Undefined if the value does not fit. A literal comes as a string. */
  convert(value: Json): Value | undefined;
}

/** Which setting of which element, for messages. */
export interface Place {
  readonly id: string;
  readonly setting: string;
}

export const MAX_EXPRESSION_LENGTH = 10_000;

export const isExpression = (text: string): boolean => /^=|[$#]\{/.test(text);

/** Stands in for a setting that was refused. A file with an error gives no model, so it never runs. */
export const refusedSetting: Setting<never> = () => {
  throw new Error('A model that was refused is being run.');
};

/** A literal is checked now; an expression is compiled now, and its value checked each time. */
export function readSetting<Value>(
  place: Place,
  text: string,
  type: SettingType<Value>,
  reading: FileReading,
): Setting<Value> {
  return orRefuse(place, reading, refusedSetting, (): Setting<Value> => {
    if (text.length > MAX_EXPRESSION_LENGTH) {
      throw new ExpressionError(`it is longer than ${MAX_EXPRESSION_LENGTH} characters`);
    }
    if (!isExpression(text)) {
      const value = type.convert(text);
      if (value === undefined) throw new ExpressionError(`${type.wanted} is needed`);
      return () => value;
    }
    const expression = text.startsWith('=') ? compileFeel(text.slice(1), reading.compileBudget) : compileJuel(text);
    return (environment) => {
      try {
        return convert(expression(environment), type);
      } catch (error) {
        throw error instanceof ExpressionError ? new StretchFailed(settingFailed(place, error)) : error;
      }
    };
  });
}

/** Turns an `ExpressionError` while reading into a finding. */
export function orRefuse<Result>(place: Place, { findings }: FileReading, standIn: Result, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof ExpressionError)) throw error;
    findings.error(place.id, invalidSetting(place, error));
    return standIn;
  }
}

function convert<Value>(json: Json, type: SettingType<Value>): Value {
  const value = type.convert(json);
  if (value === undefined) throw new ExpressionError(`it gave ${kindOf(json)}, where ${type.wanted} is needed`);
  return value;
}

const invalidSetting = ({ id, setting }: Place, cause: ExpressionError): Failure => ({
  code: 'INVALID_SETTING',
  message: `The ${setting} of "${id}" cannot be used: ${cause.message}.`,
  fix: 'Write a fixed value, a FEEL expression such as "= name", or a JUEL expression such as "${name}".',
});

const settingFailed = ({ id, setting }: Place, cause: ExpressionError): Failure => ({
  code: 'EXPRESSION_FAILED',
  message: `The ${setting} of "${id}" failed: ${cause.message}.`,
  fix: 'Check the variables that the expression reads, correct the dossier and retry. If the expression is at fault, correct the model.',
});
