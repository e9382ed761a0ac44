import type { TokenId } from '../contract.js';
import { requestReview } from '../plan/watch.js';
import { ROOT_ID, type Token } from '../state.js';
import type { Change } from './data.js';
import type { Run } from './run.js';
import { fire } from './subscriptions.js';

/**
 * Has each conditional event checked that can see a variable which the last move set, before any other token moves.
 * As in Camunda 7 there is one check for each variable, outer scopes first. A phase that can see one is reviewed once, later.
 */
export function noticeChanges(run: Run): void {
  const { changes } = run.data;
  if (changes.length === 0) return;
  const conditions = tokensBelow(run, changes).filter(
    ({ phase, expected }) => phase === 'subscribed' && !expected?.trigger,
  );
  if (conditions.length === 0) {
    changes.length = 0;
    return;
  }
  const watchers = conditions
    .map((subscription) => ({ subscription, scopes: scopesInSight(run, subscription) }))
    .sort((left, right) => left.scopes.length - right.scopes.length);
  const changedScopes = new Set(changes.map(({ scopeId }) => scopeId));
  for (const { subscription, scopes } of watchers) {
    const owner = run.tokens.get(subscription.scopeId);
    if (owner.progress?.watchId === subscription.id && scopes.some((id) => changedScopes.has(id)))
      requestReview(run, owner);
  }
  const firings = changes
    .splice(0)
    .flatMap((change) =>
      watchers
        .filter(({ subscription, scopes }) => scopes.includes(change.scopeId) && watches(run, subscription, change))
        .map(({ subscription }) => fire(run, subscription)),
    );
  run.start(firings);
}

/** Only these can see the changes. A thousand instances that each set a variable of their own must not search each other. */
function tokensBelow({ tokens }: Run, changes: readonly Change[]): readonly Token[] {
  if (changes.some(({ scopeId }) => scopeId === ROOT_ID)) return tokens.all;
  return tokens.withAllInside(changes.flatMap(({ scopeId }) => tokens.find(scopeId) ?? []));
}

function scopesInSight(run: Run, subscription: Token): TokenId[] {
  const line = run.tokens.lineOf(subscription);
  const end = line.findIndex(({ call }) => call);
  return line.slice(0, end < 0 ? undefined : end + 1).map(({ id }) => id);
}

function watches(run: Run, subscription: Token, { name, kind }: Change): boolean {
  const element = run.elementOf(subscription);
  if (!('event' in element) || element.event.kind !== 'conditional') return false;
  const { variableNames, changeKinds } = element.event;
  return (variableNames?.includes(name) ?? true) && (changeKinds?.includes(kind) ?? true);
}
