import { ExpressionError } from '../expressions/expression.js';

/** What a name stands for, as one of FEEL's own values. Undefined if nothing has that name. */
export type Scope = (name: string) => unknown;

/** A compiled literal or boxed expression. */
export type Logic = (scope: Scope) => unknown;

/** A hit's outputs, by name. */
export type Row = Record<string, unknown>;

/** What a decision came to. */
export interface Outcome {
  readonly value: unknown;
  readonly rows: Row[];
  /** As against one row that is the result, there may be any number. */
  readonly isList: boolean;
  readonly matchedRules?: number[];
}

export const within =
  (outer: Scope, values: ReadonlyMap<string, unknown>): Scope =>
  (name) =>
    values.has(name) ? values.get(name) : outer(name);

/** Its message says where in the file it happened. */
class PlacedError extends ExpressionError {}

/** Names the place in an error that has none yet. */
export function at<Result>(place: () => string, work: () => Result): Result {
  try {
    return work();
  } catch (cause) {
    if (!(cause instanceof ExpressionError) || cause instanceof PlacedError) throw cause;
    throw new PlacedError(`in ${place()}, ${cause.message}`, { cause });
  }
}
