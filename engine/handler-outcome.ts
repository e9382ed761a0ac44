// What a handler's return or throw means. Workers and the test kit both ask here, so that a test shows what production does.
import { inspect } from 'node:util';
import type { BpmnErrorData, Failure, TaskResult } from './contract.js';
import { callbackKey } from './handler-callback.js';
import { DiagnosedFailure, isBpmnError, isPermanentFailure } from './handler-errors.js';
import { variablesFrom } from './handler-result.js';
import { storableText, unstorableIn } from './storable.js';

export interface HandlerFailure {
  kind: 'failed';
  failure: Failure & { stack?: string; retryAfterMs?: number };
  /** Whether waiting cannot heal it. */
  permanent: boolean;
}

export type HandlerOutcome<Callback> =
  { kind: 'completed'; result: TaskResult; callbacks: Callback[] } | HandlerFailure;

/** How a handler's result is to be taken. */
export interface ResultTerms {
  limits: { dossierDepth: number };
  resultVariable?: string;
}

/** Never throws: whatever a project's function does is an outcome of its task. */
export async function outcomeOf<Callback = never>(
  taskType: string,
  handle: () => unknown,
  terms: ResultTerms,
): Promise<HandlerOutcome<Callback>> {
  try {
    return completed(taskType, await handle(), undefined, terms);
  } catch (error) {
    if (isBpmnError(error)) {
      const bpmnError = { code: storableText(`${error.code}`, 255), message: storableText(error.message, 2000) };
      return completed(taskType, error.variables, bpmnError, { limits: terms.limits });
    }
    if (error instanceof DiagnosedFailure) {
      const { failure, stack, retryAfterMs, permanent } = error;
      return { kind: 'failed', failure: { ...failure, stack, retryAfterMs }, permanent };
    }
    const { message, stack } = error instanceof Error ? error : { message: inspect(error), stack: undefined };
    const failure = { ...handlerFailed(taskType, String(message)), stack: stack && String(stack) };
    return { kind: 'failed', failure, permanent: isPermanentFailure(error) };
  }
}

function completed<Callback>(
  taskType: string,
  returned: unknown,
  error: BpmnErrorData | undefined,
  { limits, resultVariable }: ResultTerms,
): HandlerOutcome<Callback> {
  try {
    const callback = Object(returned)[callbackKey];
    const result = { variables: variablesFrom(returned, resultVariable), error };
    const fault = unstorableIn(result.variables, 'result', limits.dossierDepth);
    if (fault) return notStorable(taskType, fault.message);
    return { kind: 'completed', result, callbacks: callback ? [callback] : [] };
  } catch (fault) {
    return notStorable(taskType, (fault as Error).message);
  }
}

export const handlerFailed = (taskType: string, message: string): Failure => ({
  code: 'HANDLER_FAILED',
  message,
  fix: `Mend the handler of "${taskType}" or what it depends on, then retry the incident.`,
});

export function notStorable(taskType: string, why: string): HandlerFailure {
  const message = `The result of "${taskType}" cannot be stored: ${why}`;
  const fix = 'Return an object of plain JSON values, or nothing, then retry the incident.';
  return { kind: 'failed', failure: { code: 'RESULT_NOT_STORABLE', message, fix }, permanent: true };
}

export function timedOut(taskType: string, timeoutMs: number): HandlerFailure {
  const message = `The handler of "${taskType}" did not end within ${timeoutMs} ms.`;
  const fix = 'Mend what it waits for or raise its time limit, then retry the incident.';
  return { kind: 'failed', failure: { code: 'HANDLER_TIMED_OUT', message, fix }, permanent: false };
}
