/** By a shared symbol, not by class: a project's handlers may import another copy of the package than the one that runs. */
const brand: unique symbol = Symbol.for('caseline.permanent-failure');

/** Throw it from a handler when trying again cannot help. The task becomes an incident at once. */
export class PermanentFailure extends Error {
  override readonly name = 'PermanentFailure';
  readonly [brand] = true;
}

export const isPermanentFailure = (error: unknown): error is PermanentFailure => Object(error)[brand] === true;
