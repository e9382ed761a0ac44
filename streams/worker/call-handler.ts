import { type HandlerOutcome, outcomeOf, type ResultTerms, timedOut } from '../../engine/handler-outcome.js';
import { HandlerLog } from '../../engine/process-log.js';
import type { Limits } from '../../store/store.js';
import type { Callback } from '../../store/tasks/callback.types.js';
import type { Served } from './capacity.js';
import type { EquippedHandler, Task } from './handler.types.js';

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
  { timeoutMs, ...terms }: ResultTerms & { timeoutMs: number },
): Promise<HandlerOutcome<Callback>> {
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
        const outcome = timedOut(task.taskType, timeoutMs);
        end(outcome);
        abort.abort(new Error(outcome.failure.message));
      }
      outcomeOf<Callback>(task.taskType, () => handler({ ...task, signal: abort.signal, log: log.add }), terms).then(
        (outcome) =>
          end(outcome.kind === 'failed' ? outcome : { ...outcome, result: { ...outcome.result, ...log.take() } }),
      );
    });
  } finally {
    clearTimeout(timer);
    task.signal.removeEventListener('abort', passOn);
  }
}
