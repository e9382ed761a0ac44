import type { InlineResult } from '../contract.js';
import { isMove, type Token } from '../state.js';
import { noticeChanges } from './conditions.js';
import type { Run } from './run.js';
import { stretch } from './stretch.js';

/**
 * Runs from save point to save point until every token waits or has failed. The results are for the first stretch.
 * Returns false if they are not exactly those that it asks for; the run must then be thrown away.
 */
export function drive(run: Run, results: readonly InlineResult[] = []): boolean {
  noticeChanges(run);
  run.stopAll();
  for (let given = results; run.savePoints.length > 0; given = []) {
    const token = run.tokens.find(run.savePoints.shift());
    if (!token || !isMove(token.phase)) continue;
    // The transaction is full. What is left goes to the back of the queue, so that other cases get their turn.
    if (run.tokens.created() > run.steps.limit) {
      run.stopAtSavePoint(token, token.phase, { defers: true, isBulk: run.elementOf(token).isBulk });
    } else if (!runStretch(run, token, given)) return false;
  }
  return true;
}

/** Moves a token, and all that it sets moving, up to the next save points: wholly or not at all. */
function runStretch(run: Run, origin: Token, results: readonly InlineResult[]): boolean {
  const undo = run.checkpoint();
  run.now = results[0]?.calledAt ?? run.context.now;
  const moves = stretch(run, origin);
  let halt = moves.next();
  for (const result of results) {
    if (halt.done || halt.value.call.callId !== result.callId) return false;
    halt = moves.next(result);
  }
  if (!halt.done) {
    if (results.length > 0) return false;
    // The token stays at its save point, from where a worker runs the stretch again.
    undo();
    const { call, name } = halt.value;
    const { elementId, modelKey, spec } = call;
    run.emit({ type: 'TaskCreated', tokenId: origin.id, elementId, modelKey, name, spec });
  } else if (halt.value) {
    undo();
    run.emit({ type: 'Failed', tokenId: origin.id, ...halt.value });
  } else run.steps.keepStretch();
  return true;
}
