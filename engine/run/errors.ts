import type { BpmnErrorData, CancelReason, Failure } from '../contract.js';
import type { Boundary, ErrorFilter, Model } from '../model/model.js';
import { findToken, type Token } from '../state.js';
import { cancel } from './cancel.js';
import type { Run } from './run.js';

/** Caseline's own codes. A catch-all written for business errors must not swallow an outage or an expiry. */
const RESERVED_PREFIX = 'caseline:';

type ErrorBoundary = Boundary & { event: ErrorFilter };

export interface Catcher {
  readonly boundary: ErrorBoundary;
  /** The token that the boundary interrupts. */
  readonly host: Token;
}

/** The nearest boundary, from the token outwards. On one activity, one that names the code comes before a catch-all. */
export function findCatcher(model: Model, tokens: readonly Token[], from: Token, code: string): Catcher | undefined {
  for (let host: Token | undefined = from; host; host = findToken(tokens, host.scopeId)) {
    const boundaries = model.elements.get(host.elementId)?.boundaries.filter(isErrorBoundary) ?? [];
    const boundary =
      boundaries.find(({ event }) => event.code === code) ??
      boundaries.find(({ event }) => event.code === undefined && !code.startsWith(RESERVED_PREFIX));
    if (boundary) return { boundary, host };
  }
  return undefined;
}

/** Interrupts the host. Returns the boundary's token, which the caller must set moving. */
export function catchError(run: Run, { boundary, host }: Catcher, error: BpmnErrorData, reason: CancelReason): Token {
  cancel(run, host, reason);
  const token = run.tokens.create(boundary.id, host.scopeId);
  const { codeVariable, messageVariable } = boundary.event;
  if (codeVariable) run.assign(token, { [codeVariable]: error.code });
  if (messageVariable) run.assign(token, { [messageVariable]: error.message ?? null });
  return token;
}

export const errorNotCaught = (elementId: string, { code }: BpmnErrorData): Failure => ({
  code: 'ERROR_NOT_CAUGHT',
  message: `Task "${elementId}" ended with the BPMN error "${code.slice(0, 255)}", which no boundary event catches.`,
  fix: 'End the task with a result, or with a code that the model catches. For future cases, add an error boundary event.',
});

const isErrorBoundary = (boundary: Boundary): boundary is ErrorBoundary => boundary.event.kind === 'error';
