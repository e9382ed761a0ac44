import { StretchFailed } from '../failure.js';
import { isBpmnError } from '../handler-errors.js';
import { reviewPhasesAround } from '../plan/watch.js';
import { isMove, isOnPath, type Token } from '../state.js';
import { recordCompletion } from './compensation.js';
import type { Run } from './run.js';
import { notCaught, thrownError } from './thrown.js';

/**
 * Removes these tokens and all inside them, from the inside out. As in Camunda 7, their end listeners and output
 * mappings run. The caller sees to it that the scope goes on or ends.
 */
export function interrupt(run: Run, tokens: readonly Token[]): void {
  for (const token of run.tokens.withAllInside(tokens).reverse()) {
    abandon(run, token);
    keepForCompensation(run, token);
    withdraw(run, token);
  }
  if (tokens[0]) reviewPhasesAround(run, tokens[0]);
}

/** Removes these tokens and all inside them. No listener runs, so it cannot fail. */
export function discard(run: Run, tokens: readonly Token[]): void {
  for (const token of run.tokens.withAllInside(tokens).reverse()) {
    if (isUnderWay(token)) run.report('ElementCancelled', token, run.elementOf(token));
    withdraw(run, token);
  }
}

/** Ends the visit without completing it, and leaves the token. */
export function abandon(run: Run, token: Token): void {
  if (!isUnderWay(token)) return;
  const element = run.elementOf(token);
  try {
    for (const effect of element.onInterrupt) effect(run.environmentOf(token));
  } catch (error) {
    if (!isBpmnError(error)) throw error;
    throw new StretchFailed(notCaught(element.id, thrownError(error)));
  }
  run.report('ElementCancelled', token, element);
}

/** Everything in the scope but this token, and but what listens at the scope's boundary or for its milestones. */
export function othersIn(run: Run, scope: Token, except?: Token): Token[] {
  const stays = (token: Token) =>
    !isOnPath(token) && ['boundaryEvent', 'milestone'].includes(run.elementOf(token).type);
  return run.tokens.childrenOf(scope).filter((token) => token.id !== except?.id && !stays(token));
}

/** The task's result was stored, so its work is done, though what follows has not let its visit end. */
function keepForCompensation(run: Run, token: Token): void {
  const { compensation } = run.elementOf(token);
  if (compensation && token.phase === 'completing' && token.result) recordCompletion(run, token, compensation);
}

function withdraw(run: Run, token: Token): void {
  run.remove(token);
  if (token.phase === 'task' || isMove(token.phase)) run.emit({ type: 'Withdrawn', tokenId: token.id });
}

const isUnderWay = (token: Token): boolean =>
  isOnPath(token) && token.phase !== 'entering' && token.phase !== 'leaving';
