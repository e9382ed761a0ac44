import { FeelFunction } from 'feelin';
import { boundedText, copyAsJson } from '../data.js';
import { type Environment, ExpressionError } from '../expression.js';
import { callFunction } from '../functions.js';
import { isSearchable } from '../java/string-methods.js';
import type { Allowance } from './allowance.js';
import { CAMUNDA_FUNCTIONS } from './camunda-functions.js';
import { feelinFunction } from './feelin-functions.js';
import { OPERATORS } from './operators.js';
import { ORDERINGS } from './ordering.js';
import { feelToJson } from './values.js';

type Guard = (values: unknown[]) => void;

const refuseLarge: Guard = (values) => void copyAsJson(values, () => null);

const refuseLongSearch: Guard = (values) => {
  const [text, part] = values.flat();
  if (typeof text !== 'string' || typeof part !== 'string' || isSearchable(text, part)) return;
  throw new ExpressionError('it met strings that are too long to search');
};

/** For functions whose result can be a multiple of an argument, or that cannot be interrupted. */
const GUARDS = new Map([
  ...['concatenate', 'append', 'flatten', 'string', 'to json', 'to base64'].map((name) => [name, refuseLarge] as const),
  ...['contains', 'substring before', 'substring after'].map((name) => [name, refuseLongSearch] as const),
]);

/** They give what exists already, or a small value, so there is nothing to measure. */
const SELECTORS = new Set(['get value', 'get or else', 'assert', 'in', '*', '/', ...ORDERINGS.keys()]);

/** One run of an expression. */
export interface Evaluation {
  readonly environment: Environment;
  readonly allowance: Allowance;
}

export const isProjectFunction = (name: string): boolean =>
  !OPERATORS.has(name) && !CAMUNDA_FUNCTIONS.has(name) && !feelinFunction(name);

/** The function or operator of that name, for whichever evaluation is `current`. */
export function bindFunction(name: string, current: () => Evaluation): FeelFunction {
  const bound = findFunction(name, current);
  if (SELECTORS.has(name)) return bound;
  const guard = GUARDS.get(name);
  return new FeelFunction((...values) => {
    guard?.(values);
    const result = bound.invoke(values);
    current().allowance.chargeValue(result);
    return typeof result === 'string' ? boundedText(result) : result;
  }, bound.parameterNames);
}

function findFunction(name: string, current: () => Evaluation): FeelFunction {
  const operator = OPERATORS.get(name);
  if (operator) return new FeelFunction((left, right) => operator(left, right, current().allowance), ['left', 'right']);
  const ours = CAMUNDA_FUNCTIONS.get(name);
  if (ours) return new FeelFunction((...values) => ours.run(values, current().environment) ?? null, ours.parameters);
  return (
    feelinFunction(name) ??
    new FeelFunction((...values) => callFunction(name, values.map(feelToJson), current().environment), ['...values'])
  );
}
