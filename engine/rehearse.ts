import type { CaseState, InlineCall, InlineResult, StepContext, TokenId } from './contract.js';
import type { Model } from './model/model.js';
import { Run } from './run/run.js';
import { stretch } from './run/stretch.js';
import { isMove } from './state.js';

/**
 * Runs the one stretch after a save point, yields each inline handler that it meets, and takes that handler's result.
 * It changes nothing and reports no failure: `Continue` with the same results does both.
 * A handler must get a copy of its call's data: changing it would lead the rehearsal down a path of its own.
 */
export function* rehearse(
  model: Model,
  state: CaseState,
  tokenId: TokenId,
  context: StepContext,
): Generator<InlineCall, void, Omit<InlineResult, 'callId'>> {
  const run = new Run(model, state, context);
  const token = run.tokens.find(tokenId);
  if (!token || !isMove(token.phase)) return;
  const moves = stretch(run, token);
  for (let halt = moves.next(); !halt.done; ) halt = moves.next(yield halt.value.call);
}
