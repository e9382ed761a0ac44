import { inspect } from 'node:util';
import { DiagnosedFailure, isBpmnError, isPermanentFailure } from '../../engine/handler-errors.js';
import { givenTo, variablesFrom } from '../../engine/handler-result.js';
import type { Call, Failure, StepLimits, TaskResult } from '../../engine/index.js';
import { HandlerLog } from '../../engine/process-log.js';
import type { EquippedHandler, Task, TaskLogger } from '../../streams/worker/handler.types.js';
import { withinLimits } from './given-data.js';

/** In real time. Production's quarter of an hour would look like a test that hangs. */
const DEFAULT_TIMEOUT_MS = 30_000;

const silent: TaskLogger = { debug() {}, info() {}, warn() {}, error() {} };

export interface FailedAttempt {
  failure: Failure;
  isPermanent: boolean;
  retryAfterMs?: number;
  cause?: unknown;
}

type Outcome = TaskResult | FailedAttempt;
type Equipped = { handler: EquippedHandler; timeoutMs?: number };
type Given = Parameters<EquippedHandler>[0];
type About = Pick<Task, 'key' | 'attempt' | 'tenant' | 'caseId' | 'caseType' | 'businessKey'>;

/** Whatever the handler does is an outcome, as on a worker. */
export function callHandler(config: Equipped, call: Call, about: About, limits: StepLimits): Promise<Outcome> {
  const timeoutMs = call.spec.timeoutMs ?? config.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  const abort = new AbortController();
  const log = new HandlerLog();
  return new Promise((end) => {
    const timer = setTimeout(() => {
      const message = `The handler of "${call.spec.taskType}" did not end within ${timeoutMs} ms.`;
      const fix = 'Mend what it waits for, or raise its time limit.';
      end({ failure: { code: 'HANDLER_TIMED_OUT', message, fix }, isPermanent: false });
      abort.abort(new Error(message));
    }, timeoutMs);
    const task = { ...givenTo(call), ...about, signal: abort.signal, log: log.add, logger: silent, traceparent: null };
    outcomeOf(config, call, task, limits).then((outcome) => {
      clearTimeout(timer);
      end('failure' in outcome ? outcome : { ...outcome, ...log.take() });
    });
  });
}

export const handlerFailed = (message: string): Failure => ({
  code: 'HANDLER_FAILED',
  message,
  fix: 'Mend the handler or what it depends on, then retry.',
});

async function outcomeOf({ handler }: Equipped, { spec }: Call, task: Given, limits: StepLimits): Promise<Outcome> {
  try {
    return resultOf(task, await handler(task), limits, spec.resultVariable);
  } catch (cause) {
    if (isBpmnError(cause)) {
      const result = resultOf(task, cause.variables, limits);
      return 'failure' in result ? result : { ...result, error: { code: `${cause.code}`, message: cause.message } };
    }
    if (cause instanceof DiagnosedFailure) {
      return { failure: cause.failure, isPermanent: cause.permanent, retryAfterMs: cause.retryAfterMs, cause };
    }
    const message = cause instanceof Error ? cause.message : inspect(cause);
    return { failure: handlerFailed(message), isPermanent: isPermanentFailure(cause), cause };
  }
}

function resultOf({ taskType }: Given, returned: unknown, limits: StepLimits, resultVariable?: string): Outcome {
  try {
    return { variables: withinLimits(variablesFrom(returned, resultVariable), limits) };
  } catch (fault) {
    const message = `The result of "${taskType}" cannot be stored: ${(fault as Error).message}`;
    const fix = 'Return an object of plain JSON values, or nothing.';
    return { failure: { code: 'RESULT_NOT_STORABLE', message, fix }, isPermanent: true };
  }
}
