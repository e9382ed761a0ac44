import type { Compensation } from '../model/model.js';
import type { Completion, Token } from '../state.js';
import type { Run } from './run.js';

/** Every transaction on a case reads all that is under way in it, and workers get these one at a time anyway. */
const WINDOW = 100;

/** Keeps, in the scope around it, what is needed to undo an activity that has just completed. */
export function recordCompletion(run: Run, token: Token, { key, handler }: Compensation): void {
  const { variables, completed, result } = token;
  if (!handler && !completed?.length) return;
  const completion: Completion = {
    elementKey: key,
    ...(variables && { variables }),
    ...(completed && { completed }),
    ...(result && { result }),
  };
  const scope = run.tokens.get(token.scopeId);
  run.tokens.update(scope.id, { completed: [...(scope.completed ?? []), completion] });
}

/** The scopes whose activities a compensation event undoes: its own and, from an event subprocess, the one around it. */
export function scopesToCompensate(run: Run, thrower: Token): Token[] {
  const scopes = run.tokens.lineOf(thrower).slice(1);
  const last = scopes.findIndex((scope) => !run.elementOf(scope).isEventSubprocess);
  return scopes.slice(0, last + 1).reverse();
}

/**
 * Starts to undo what has completed in these scopes, latest first, and each only once. The token completes when all
 * that has ended.
 */
export function compensate(run: Run, token: Token, scopes: readonly Token[], activityId?: string): void {
  const { elements } = run.modelOf(token);
  const isMeant = ({ elementKey }: Completion) =>
    activityId === undefined || elements.get(elementKey)?.id === activityId;
  const completions = scopes.flatMap(({ id, completed }) => {
    if (completed) run.tokens.update(id, { completed: completed.filter((each) => !isMeant(each)) });
    return completed?.filter(isMeant) ?? [];
  });
  undoNext(run, run.tokens.update(token.id, { completed: completions, phase: 'children' }));
}

/** Once all that the token has started to undo has ended, it starts on the next window, or completes. */
export function undoNext(run: Run, token: Token): void {
  if (run.tokens.hasPathsIn(token)) return;
  const { completed = [] } = token;
  const next = completed.slice(-WINDOW).reverse();
  run.tokens.update(token.id, { completed: completed.slice(0, -WINDOW) });
  if (next.length === 0) run.proceed(token, 'completing');
  else run.start(next.map(({ elementKey, ...parts }) => run.tokens.create(elementKey, token, parts)));
}
