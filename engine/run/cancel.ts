import type { CancelReason } from '../contract.js';
import type { Token } from '../state.js';
import type { Run } from './run.js';

/** Removes a token and all inside it, from the inside out. The caller sees to it that the scope goes on or ends. */
export function cancel(run: Run, token: Token, reason: CancelReason): void {
  for (const ended of [token, ...run.tokens.inside(token)].reverse()) {
    run.tokens.remove(ended.id);
    if (ended.phase === 'subscribed' || ended.scopeId === undefined) continue;
    const { id: elementId, type: elementType } = run.elementOf(ended);
    run.emit({ type: 'ElementCancelled', tokenId: ended.id, elementId, elementType, reason });
  }
}
