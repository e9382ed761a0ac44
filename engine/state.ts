import type { Subscription, TokenId } from './contract.js';
import type { Variables } from './json.js';
import type { Cycle } from './time/schedule.js';

/** The token of the case's own process. */
export const ROOT_ID: TokenId = 0;

export interface ProcessState {
  readonly nextTokenId: TokenId;
  /** Sorted by id. */
  readonly tokens: readonly Token[];
}

/**
 * One visit to one element. Leaving the element ends the token, and each flow taken starts a new one.
 * Tokens form a tree: a scope, such as the process itself, is a token that waits for the tokens inside it.
 */
export interface Token {
  readonly id: TokenId;
  readonly elementId: string;
  readonly phase: Move | Wait;
  /** The enclosing scope. Only the token of the case's own process has none. */
  readonly scopeId?: TokenId;
  /** The flow it came by, kept only where the element has several. */
  readonly flowId?: string;
  /** Seen by this token and those inside it. They hide outer variables of the same name. */
  readonly variables?: Variables;
  /** Only on a subscription, which lies inside the token that listens. */
  readonly expected?: Expected;
}

export interface Expected {
  readonly trigger: Subscription['trigger'];
  /** It happens to the token that listens, as a boundary event does, and is not what that token waits for. */
  readonly isAttached?: true;
  readonly cycle?: Cycle;
}

/**
 * What a token does next. One that is stored in such a phase stands at a save point.
 * `calling` is never stored: without its inline task's result, the stretch is undone.
 */
export type Move = 'entering' | 'calling' | 'completing' | 'leaving';

/**
 * What a token waits for: its task's result, its subscription, tokens on the other flows of a join, or the tokens
 * inside it. One that is `subscribed` is a subscription, and waits for `Trigger`.
 */
export type Wait = 'task' | 'event' | 'join' | 'children' | 'subscribed';

export const isMove = (phase: Token['phase']): phase is Move =>
  phase === 'entering' || phase === 'calling' || phase === 'completing' || phase === 'leaving';

/** Where the token with this id is, or would be inserted. */
export function positionOf(tokens: readonly Token[], id: TokenId): number {
  let low = 0;
  let high = tokens.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((tokens[middle] as Token).id < id) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function findToken(tokens: readonly Token[], id: TokenId | undefined): Token | undefined {
  if (id === undefined) return undefined;
  const token = tokens[positionOf(tokens, id)];
  return token?.id === id ? token : undefined;
}
