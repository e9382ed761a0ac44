import type { CaseState, Subscription, TokenId } from './contract.js';
import type { Model } from './model/model.js';
import { findCatcher } from './run/errors.js';
import { toSubscription } from './run/subscriptions.js';
import { findToken } from './state.js';

/** The timers and messages that the case waits for, oldest first. */
export function subscriptionsOf({ process }: CaseState): Subscription[] {
  const subscriptions: Subscription[] = [];
  for (const token of process.tokens) if (token.expected) subscriptions.push(toSubscription(token, token.expected));
  return subscriptions;
}

/** Whether `CompleteTask` may end the open task at this token with this error. For an inline task, ask its call. */
export function catchesError(model: Model, { process }: CaseState, tokenId: TokenId, code: string): boolean {
  const token = findToken(process.tokens, tokenId);
  return token?.phase === 'task' && findCatcher(model, process.tokens, token, code) !== undefined;
}
