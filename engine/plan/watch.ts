import type { Run } from '../run/run.js';
import { findToken, type Progress, type Token } from '../state.js';
import { noteOpened } from './record.js';

/**
 * A phase watches its variables through a subscription, as a conditional event does. It is open for as long as that
 * lives, so what ends all else in a scope also keeps the phase from starting more.
 */
export const isWatching = (tokens: readonly Token[], { progress }: Token): boolean =>
  progress !== undefined && findToken(tokens, progress.watchId) !== undefined;

export function watch(run: Run, scope: Token, selected?: string[]): void {
  const { id: watchId } = run.tokens.create(scope.elementKey, scope, { phase: 'subscribed', expected: {} });
  run.tokens.update(scope.id, {
    progress: { watchId, running: [], ended: [], spent: [], ...(selected && { selected }) },
  });
}

export function openPhase(run: Run, scope: Token, selected?: string[]): void {
  noteOpened(run, scope);
  watch(run, scope, selected);
  requestReview(run, scope);
}

export function updateProgress(run: Run, { id }: Token, changes: Partial<Progress>): void {
  run.tokens.update(id, { progress: { ...(run.tokens.get(id).progress as Progress), ...changes } });
}

/**
 * A review is a stretch of its own, after those that are due. So it sees a task's result with its mappings applied,
 * many changes share it, and a condition that fails undoes nobody's work.
 */
export function requestReview(run: Run, { id }: Token): void {
  const scope = run.tokens.find(id);
  if (!scope?.progress || !isWatching(run.tokens.all, scope)) return;
  if (run.isPrompted && scope.progress.repeats) updateProgress(run, scope, { repeats: 0 });
  if (run.tokens.find(scope.progress.reviewId)) return;
  const review = run.tokens.create(scope.elementKey, scope, { phase: 'reviewing' });
  updateProgress(run, scope, { reviewId: review.id });
  run.stopAtSavePoint(review, 'reviewing');
}

/** Whatever moves in a phase may be what the phase has waited for. Inner phases go first. */
export function reviewPhasesAround(run: Run, token: Token): void {
  const { tokens } = run;
  const first = token.phase === 'reviewing' ? tokens.find(token.scopeId)?.scopeId : token.scopeId;
  for (let scope = tokens.find(first); scope; scope = tokens.find(scope.scopeId)) {
    if (scope.progress) requestReview(run, scope);
  }
}

export function notePathEnded(run: Run, scope: Token): void {
  updateProgress(run, scope, { lastEnd: 'unchecked' });
  requestReview(run, scope);
}
