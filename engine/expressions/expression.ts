import type { Instant } from '../contract.js';
import type { Json } from '../json.js';
import type { TimeBudget } from './time-budget.js';

/** Compiled once, when the model is read. */
export type Expression = (environment: Environment) => Json;

/** All that an expression can reach. */
export interface Environment {
  readonly now: Instant;
  readonly budget: TimeBudget;
  /** Undefined if no scope has it; null is a value. */
  variable(name: string): Json | undefined;
}

/** An expression cannot be compiled or evaluated. The message is a clause, and never holds a variable's value. */
export class ExpressionError extends Error {}
