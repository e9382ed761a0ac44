import type { InlineResult, TokenId } from '../contract.js';
import type { Run } from './run.js';
import { type InlineStop, stretch } from './stretch.js';

/**
 * Runs from save point to save point until every token waits or has failed. The results are for the first stretch.
 * Returns false if they are not exactly those that it asks for; the run must then be thrown away.
 */
export function drive(run: Run, results: readonly InlineResult[] = []): boolean {
  // A stretch that reaches further save points appends them, and this loop gets to them in turn.
  for (let index = 0; index < run.savePoints.length; index++) {
    if (!runStretch(run, run.savePoints[index] as TokenId, index === 0 ? results : [])) return false;
  }
  return true;
}

/** Moves a token, and all that it sets moving, up to the next save points: wholly or not at all. */
function runStretch(run: Run, tokenId: TokenId, results: readonly InlineResult[]): boolean {
  const undo = run.beginStretch(tokenId);
  const moves = stretch(run);
  let halt = moves.next();
  for (const result of results) {
    if (halt.done || halt.value.task.id !== result.elementId) return false;
    halt = moves.next(result);
  }
  if (!halt.done) {
    if (results.length > 0) return false;
    undo();
    handToWorker(run, tokenId, halt.value);
  } else if (halt.value) {
    undo();
    run.emit({ type: 'Failed', tokenId, ...halt.value });
  }
  return true;
}

/** The token stays at its save point, from where the worker runs the stretch again. */
function handToWorker(run: Run, tokenId: TokenId, { task }: InlineStop): void {
  const retry = task.retry ?? run.elementOf(run.tokens.get(tokenId)).retry;
  const spec = { ...task.spec, ...(retry && { retry }) };
  run.emit({ type: 'TaskCreated', tokenId, elementId: task.id, name: task.name, spec });
}
