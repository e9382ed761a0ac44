import type { Variables } from './json.js';
import type { Failure } from './shown.types.js';

/** By a shared symbol, not by class: a project's handlers may import another copy of the package than the one that runs. */
const permanentBrand: unique symbol = Symbol.for('caseline.permanent-failure');
const bpmnErrorBrand: unique symbol = Symbol.for('caseline.bpmn-error');

/** Throw it from a handler when trying again cannot help. The task becomes an incident at once. */
export class PermanentFailure extends Error {
  override readonly name = 'PermanentFailure';
  readonly [permanentBrand] = true;
}

export const isPermanentFailure = (error: unknown): error is PermanentFailure => Object(error)[permanentBrand] === true;

/** Throw it from a handler to end the task with an outcome that the model handles, on an error boundary event. */
export class BpmnError extends Error {
  override readonly name = 'BpmnError';
  readonly [bpmnErrorBrand] = true;

  constructor(
    readonly code: string,
    message?: string,
    /** Stored like the result of a task. */
    readonly variables: Variables = {},
  ) {
    super(message);
  }
}

export const isBpmnError = (error: unknown): error is BpmnError => Object(error)[bpmnErrorBrand] === true;

/** Thrown by Caseline's own ways of doing a task, which can name the cause and the fix better than "the handler failed". */
export class DiagnosedFailure extends Error {
  override readonly name = 'DiagnosedFailure';
  readonly failure: Failure;
  /** Whether waiting cannot heal it. */
  readonly permanent: boolean;
  /** The other system has asked not to be tried again sooner. */
  readonly retryAfterMs?: number;

  constructor(failure: Failure, { permanent, retryAfterMs }: { permanent: boolean; retryAfterMs?: number }) {
    super(failure.message);
    this.failure = failure;
    this.permanent = permanent;
    this.retryAfterMs = retryAfterMs;
  }
}
