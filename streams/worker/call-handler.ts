import { inspect } from 'node:util';
import { callbackKey } from '../../engine/handler-callback.js';
import { DiagnosedFailure, isBpmnError, isPermanentFailure } from '../../engine/handler-errors.js';
import { variablesFrom } from '../../engine/handler-result.js';
import type { BpmnErrorData, TaskResult } from '../../engine/index.js';
import { HandlerLog } from '../../engine/process-log.js';
import { checkStorable, storableText } from '../../store/storable.js';
import type { Limits } from '../../store/store.js';
import type { Completed, Failed } from '../../store/tasks/outcomes.js';
import type { Served } from './capacity.js';
import type { EquippedHandler, Task } from './handler.types.js';

/** How a handler's result is to be taken. */
interface Terms {
  limits: Limits;
  resultVariable?: string;
}

/** The model's time limit goes before the handler's own, and that before the default. */
export function servedBy(
  { handler, concurrency, timeoutMs: own }: { handler: EquippedHandler; concurrency?: number; timeoutMs?: number },
  defaultTimeoutMs: number,
  limits: Limits,
): Served {
  return {
    concurrency,
    perform: (task, { timeoutMs = own ?? defaultTimeoutMs, resultVariable }) =>
      callHandler(handler, task, { timeoutMs, resultVariable, limits }),
  };
}

/** Never throws, and never takes longer than `timeoutMs`: whatever the handler does is an outcome. */
async function callHandler(
  handler: EquippedHandler,
  task: Omit<Task, 'credentials' | 'log'>,
  { timeoutMs, ...terms }: Terms & { timeoutMs: number },
): Promise<Completed<TaskResult> | Failed> {
  const abort = new AbortController();
  const log = new HandlerLog();
  const passOn = (): void => abort.abort(task.signal.reason);
  task.signal.addEventListener('abort', passOn);
  let timer: NodeJS.Timeout | undefined;
  try {
    return await new Promise((end) => {
      // Node fires at once a timer that is too long for it.
      timer = setTimeout(timeOut, Math.min(timeoutMs, 2 ** 31 - 1));
      function timeOut(): void {
        const message = `The handler of "${task.taskType}" did not end within ${timeoutMs} ms.`;
        const fix = 'Mend what it waits for or raise its time limit, then retry the incident.';
        end({ kind: 'failed', failure: { code: 'HANDLER_TIMED_OUT', message, fix }, permanent: false });
        abort.abort(new Error(message));
      }
      outcomeOf(task.taskType, () => handler({ ...task, signal: abort.signal, log: log.add }), terms).then((outcome) =>
        end(outcome.kind === 'failed' ? outcome : { ...outcome, result: { ...outcome.result, ...log.take() } }),
      );
    });
  } finally {
    clearTimeout(timer);
    task.signal.removeEventListener('abort', passOn);
  }
}

/** What a project's function returns or throws, as the outcome of a task. */
export async function outcomeOf(
  taskType: string,
  handle: () => unknown,
  terms: Terms,
): Promise<Completed<TaskResult> | Failed> {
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
    const fix = `Mend the handler of "${taskType}" or what it depends on, then retry the incident.`;
    const failure = { code: 'HANDLER_FAILED', message: String(message), fix, stack: stack && String(stack) };
    return { kind: 'failed', failure, permanent: isPermanentFailure(error) };
  }
}

function completed(
  taskType: string,
  returned: unknown,
  error: BpmnErrorData | undefined,
  { limits, resultVariable }: Terms,
): Completed<TaskResult> | Failed {
  try {
    const callback = Object(returned)[callbackKey];
    const result = { variables: variablesFrom(returned, resultVariable), error };
    checkStorable(result.variables, 'result', limits.dossierDepth);
    return { kind: 'completed', result, callbacks: callback ? [callback] : [] };
  } catch (fault) {
    const message = `The result of "${taskType}" cannot be stored: ${(fault as Error).message}`;
    const fix = 'Return an object of plain JSON values, or nothing, then retry the incident.';
    return { kind: 'failed', failure: { code: 'RESULT_NOT_STORABLE', message, fix }, permanent: true };
  }
}
