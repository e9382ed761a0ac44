import type { Failure, TaskResult } from '../contract.js';
import type { AutomaticSpec } from '../elements/service-task.js';
import { StretchFailed } from '../failure.js';
import type { FlowNode } from '../model/model.js';
import type { Token } from '../state.js';
import { catchError, errorNotCaught, findCatcher } from './errors.js';
import { move } from './move.js';
import type { Run } from './run.js';

export interface InlineStop {
  readonly token: Token;
  readonly task: FlowNode & { readonly spec: AutomaticSpec };
}

export interface Fault {
  readonly elementId: string;
  readonly failure: Failure;
}

/**
 * Moves the tokens of the stretch that has begun, up to the next save points, and pauses for the result of each inline
 * task. A worker's rehearsal and the processor's replay both run this, which is why they agree. Undoing is the caller's.
 */
export function* stretch(run: Run): Generator<InlineStop, Fault | undefined, TaskResult> {
  for (let token = run.nextToMove(); token; token = run.nextToMove()) {
    try {
      if (token.phase === 'calling') takeResult(run, token, yield inlineStop(run, token));
      else move(run, token);
    } catch (error) {
      if (!(error instanceof StretchFailed)) throw error;
      return { elementId: token.elementId, failure: error.failure };
    }
    if (run.tokens.created > run.context.maxSteps) return endlessLoop(run, token);
  }
  return undefined;
}

function inlineStop(run: Run, token: Token): InlineStop {
  const task = run.elementOf(token);
  if (task.type !== 'serviceTask') throw new Error(`"${task.id}" has no handler to call.`);
  return { token, task };
}

function takeResult(run: Run, token: Token, { variables, error }: TaskResult): void {
  run.assign(token, variables);
  if (!error) {
    run.proceed(token, 'completing');
    return;
  }
  const catcher = findCatcher(run.model, run.tokens.all, token, error.code);
  if (!catcher) throw new StretchFailed(errorNotCaught(token.elementId, error));
  run.arrive(catchError(run, catcher, error, 'error'), catcher.boundary);
}

const endlessLoop = ({ context }: Run, { elementId }: Token): Fault => ({
  elementId,
  failure: {
    code: 'ENDLESS_LOOP',
    message: `The case entered more than ${context.maxSteps} elements without waiting, and was stopped at "${elementId}".`,
    fix: 'Correct the dossier so that the loop ends, and retry. For future cases, give the loop an exit or a task.',
  },
});
