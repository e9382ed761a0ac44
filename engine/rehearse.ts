import type { CaseState, InlineCall, StepContext, TaskResult, TokenId } from './contract.js';
import type { Model } from './model/model.js';
import { findCatcher } from './run/errors.js';
import { Run } from './run/run.js';
import { type InlineStop, stretch } from './run/stretch.js';
import { findToken, isMove } from './state.js';
import { variablesOf } from './variables.js';

/**
 * Runs the one stretch after a save point, yields each inline task that it meets, and takes that task's result.
 * It changes nothing and reports no failure: `Continue` with the same results does both.
 */
export function* rehearse(
  model: Model,
  state: CaseState,
  tokenId: TokenId,
  context: StepContext,
): Generator<InlineCall, void, TaskResult> {
  const token = findToken(state.process.tokens, tokenId);
  if (!token || !isMove(token.phase)) return;
  const run = new Run(model, state, context);
  run.beginStretch(tokenId);
  const moves = stretch(run);
  for (let halt = moves.next(); !halt.done; ) halt = moves.next(yield callFor(run, halt.value));
}

function callFor(run: Run, { token, task }: InlineStop): InlineCall {
  const { taskType, headers, timeoutMs } = task.spec;
  return {
    elementId: task.id,
    taskType,
    headers: { ...headers },
    ...(timeoutMs !== undefined && { timeoutMs }),
    // A copy: a handler that changed it in place would lead the rehearsal down a path that the replay does not take.
    variables: structuredClone(variablesOf(run.result().state, token.id)),
    catches: (code) => findCatcher(run.model, run.tokens.all, token, code) !== undefined,
  };
}
