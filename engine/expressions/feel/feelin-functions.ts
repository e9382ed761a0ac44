import { evaluate, FeelFunction } from 'feelin';

/** It has strings of several lines, and names in backticks. */
export const DIALECT = 'camunda';

/** Undefined if feelin has no function of that name. */
export function feelinFunction(name: string): FeelFunction | undefined {
  if (!/^[a-z ]+$/.test(name)) return undefined;
  const { value } = evaluate(name);
  if (typeof value !== 'function' || !('$args' in value)) return undefined;
  return new FeelFunction((...parameters) => value(...parameters), value.$args as string[]);
}

/** feelin parses on every call. Evaluating a function definition once leaves a closure that does not. */
export function feelFunction(definition: string, context = {}): (...parameters: unknown[]) => unknown {
  const { value, warnings } = evaluate(definition, context, DIALECT);
  // The function would add to this list for as long as it lives.
  warnings.push = () => 0;
  return (...parameters) => (value as FeelFunction).invoke(parameters);
}
