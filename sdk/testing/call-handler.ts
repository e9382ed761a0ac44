import { type HandlerFailure, notStorable, outcomeOf, timedOut } from '../../engine/handler-outcome.js';
import { givenTo } from '../../engine/handler-result.js';
import type { Call, StepLimits, TaskResult } from '../../engine/index.js';
import { HandlerLog } from '../../engine/process-log.js';
import type { EquippedHandler, Task, TaskLogger } from '../../streams/worker/handler.types.js';
import { excessOf } from './given-data.js';

/** In real time. Production's quarter of an hour would look like a test that hangs. */
const DEFAULT_TIMEOUT_MS = 30_000;

const silent: TaskLogger = { debug() {}, info() {}, warn() {}, error() {} };

export interface FailedAttempt extends Omit<HandlerFailure, 'kind'> {
  /** What the handler threw. */
  cause?: unknown;
}

type Equipped = { handler: EquippedHandler; timeoutMs?: number };
type About = Pick<Task, 'key' | 'attempt' | 'tenant' | 'caseId' | 'caseType' | 'businessKey'>;

/** Whatever the handler does is an outcome, as on a worker. */
export function callHandler(
  { handler, timeoutMs: own = DEFAULT_TIMEOUT_MS }: Equipped,
  call: Call,
  about: About,
  limits: StepLimits,
): Promise<TaskResult | FailedAttempt> {
  const { taskType, resultVariable, timeoutMs = own } = call.spec;
  const abort = new AbortController();
  const log = new HandlerLog();
  const task = { ...givenTo(call), ...about, signal: abort.signal, log: log.add, logger: silent, traceparent: null };
  let thrown: { cause: unknown } | undefined;
  async function handle(): Promise<unknown> {
    try {
      return await handler(task);
    } catch (cause) {
      thrown = { cause };
      throw cause;
    }
  }
  return new Promise((end) => {
    // Node fires at once a timer that is too long for it.
    const timer = setTimeout(timeOut, Math.min(timeoutMs, 2 ** 31 - 1));
    function timeOut(): void {
      const outcome = timedOut(taskType, timeoutMs);
      end(outcome);
      abort.abort(new Error(outcome.failure.message));
    }
    outcomeOf(taskType, handle, { limits, resultVariable }).then((outcome) => {
      clearTimeout(timer);
      if (outcome.kind === 'failed') return end({ ...outcome, ...thrown });
      const excess = excessOf(outcome.result.variables, limits);
      end(excess ? notStorable(taskType, excess) : { ...outcome.result, ...log.take() });
    });
  });
}
