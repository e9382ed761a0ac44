import type { Failure, InlineResult, Place } from '../contract.js';
import { StretchFailed } from '../failure.js';
import { isBpmnError } from '../handler-errors.js';
import { reviewPhasesAround } from '../plan/watch.js';
import type { Token } from '../state.js';
import { AnswerNeeded } from './answers.js';
import { noticeChanges } from './conditions.js';
import { beginCorrection, endCorrection } from './correction.js';
import { DossierCheck } from './dossier-check.js';
import { settleJoins } from './joins.js';
import { checkStateSize, checkSteps } from './limits.js';
import { move } from './move.js';
import type { Run } from './run.js';
import { notCaught, thrownError } from './thrown.js';

export interface Fault extends Place {
  readonly failure: Failure;
}

/**
 * Moves a token from its save point, and all that it sets moving, up to the next save points. It pauses for the result
 * of each inline handler. A worker's rehearsal and the replay both run this, which is why they agree.
 * Undoing it is left to the caller.
 */
export function* stretch(
  run: Run,
  origin: Token,
): Generator<AnswerNeeded, Fault | undefined, Omit<InlineResult, 'callId'>> {
  const dossier = run.data.dossier.snapshot();
  const endsAfterOneMove = isEvent(origin);
  const check = run.model.dossierSchema && new DossierCheck(run, origin);
  run.origin = { ...origin };
  run.draws = 0;
  run.moveBeganAt = run.now;
  run.unsettled.clear();
  run.steps.beginStretch(origin);
  run.answers.beginStretch();
  beginCorrection(run, origin);
  reviewPhasesAround(run, origin);
  for (let token: Token | undefined = origin; token; ) {
    const undoMove = run.checkpoint();
    try {
      move(run, token);
      check?.noteWrites(token);
      noticeChanges(run);
      checkSteps(run, token);
      run.reportChanges(token);
      run.answers.beginMove();
      run.moveBeganAt = run.now;
      const next: Token | undefined = endsAfterOneMove ? undefined : (run.nextToMove() ?? settleJoins(run));
      // An event's data is its sender's. If that overfills the dossier, the store keeps the command, which can be discarded.
      if (!next && !endsAfterOneMove) checkStateSize(run, dossier);
      token = next;
    } catch (stop) {
      const place = run.placeOf(token as Token);
      if (stop instanceof StretchFailed) return { ...place, failure: stop.failure };
      // It was thrown while another error was on its way, so no place is left to catch it.
      if (isBpmnError(stop)) return { ...place, failure: notCaught(place.elementId, thrownError(stop)) };
      if (!(stop instanceof AnswerNeeded)) throw stop;
      const answer = yield stop;
      undoMove();
      run.now = answer.returnedAt ?? run.now;
      run.answers.add(answer);
    }
  }
  endCorrection(run, origin);
  const misfit = check?.finish();
  if (misfit) return misfit;
  run.stopAll();
  return undefined;
}

/** Taking an event is a stretch of its own. So what it has interrupted stays interrupted, whatever fails after it. */
const isEvent = ({ phase }: Token): boolean => phase === 'firing' || phase === 'throwing';
