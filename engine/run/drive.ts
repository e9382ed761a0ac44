import type { Accepted, Failure, TokenId } from '../contract.js';
import { StretchFailed } from '../failure.js';
import { move } from './move.js';
import type { Run } from './run.js';

/** Runs from save point to save point until every token waits or has failed. */
export function drive(run: Run): Accepted {
  // A stretch that reaches further save points appends them, and this loop gets to them in turn.
  for (const tokenId of run.savePoints) runStretch(run, tokenId);
  return run.result();
}

/** Moves a token, and all that it sets moving, up to the next save points: wholly or not at all. */
function runStretch(run: Run, tokenId: TokenId): void {
  const undo = run.beginStretch(tokenId);
  for (let token = run.nextToMove(); token; token = run.nextToMove()) {
    try {
      move(run, token);
      if (run.tokens.created > run.context.maxSteps) throw new StretchFailed(endlessLoop(run, token.elementId));
    } catch (error) {
      if (!(error instanceof StretchFailed)) throw error;
      undo();
      run.emit({ type: 'Failed', tokenId, elementId: token.elementId, failure: error.failure });
    }
  }
}

const endlessLoop = ({ context }: Run, elementId: string): Failure => ({
  code: 'ENDLESS_LOOP',
  message: `The case entered more than ${context.maxSteps} elements without waiting, and was stopped at "${elementId}".`,
  fix: 'Correct the dossier so that the loop ends, and retry. For future cases, give the loop an exit or a task.',
});
