import { FeelFunction } from 'feelin';
import { boundedText, copyAsJson } from '../data.js';
import { type Environment, ExpressionError } from '../expression.js';
import { callFunction } from '../functions.js';
import { isSearchable } from '../java/string-methods.js';
import { CAMUNDA_FUNCTIONS } from './camunda-functions.js';
import { feelinFunction } from './feelin-functions.js';
import { OPERATORS } from './operators.js';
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

export const isProjectFunction = (name: string): boolean =>
  !OPERATORS.has(name) && !CAMUNDA_FUNCTIONS.has(name) && !feelinFunction(name);

/** The function or operator of that name, for an expression that runs in `environment()`. */
export function bindFunction(name: string, environment: () => Environment): FeelFunction {
  const bound = findFunction(name, environment);
  const guard = GUARDS.get(name);
  if (!guard) return bound;
  return new FeelFunction((...values) => {
    guard(values);
    const result = bound.invoke(values);
    return typeof result === 'string' ? boundedText(result) : result;
  }, bound.parameterNames);
}

function findFunction(name: string, environment: () => Environment): FeelFunction {
  const operator = OPERATORS.get(name);
  if (operator) return new FeelFunction(operator, ['left', 'right']);
  const ours = CAMUNDA_FUNCTIONS.get(name);
  if (ours) return new FeelFunction((...values) => ours.run(values, environment()) ?? null, ours.parameters);
  return (
    feelinFunction(name) ??
    new FeelFunction((...values) => callFunction(name, values.map(feelToJson), environment()), ['...values'])
  );
}
