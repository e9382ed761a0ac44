import type { TokenId } from './contract.js';
import type { Variables } from './json.js';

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
}

/** What a token does next. One that is stored in such a phase stands at a save point. */
export type Move = 'entering' | 'completing';

/** What a token waits for: its task's result, tokens on the other flows of a join, or the tokens inside it. */
export type Wait = 'task' | 'join' | 'children';

export const isMove = (phase: Token['phase']): phase is Move => phase === 'entering' || phase === 'completing';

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
