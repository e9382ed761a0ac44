import type { Failure } from './contract.js';

/** Thrown to undo the current stretch. Any other error is a bug in the engine, and reaches the caller. */
export class StretchFailed extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}
