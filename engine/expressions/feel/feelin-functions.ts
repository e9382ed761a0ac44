import { evaluate, FeelFunction } from 'feelin';

/** Undefined if feelin has no function of that name. */
export function feelinFunction(name: string): FeelFunction | undefined {
  if (!/^[a-z ]+$/.test(name)) return undefined;
  const { value } = evaluate(name);
  if (typeof value !== 'function' || !('$args' in value)) return undefined;
  return new FeelFunction((...parameters) => value(...parameters), value.$args as string[]);
}

/** For reaching feelin's operators, and the functions whose names are part of its grammar. */
export function feelFunction(definition: string): (...parameters: unknown[]) => unknown {
  const { value, warnings } = evaluate(definition);
  return (...parameters) => {
    const result = (value as FeelFunction).invoke(parameters);
    warnings.length = 0;
    return result;
  };
}
