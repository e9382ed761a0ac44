import type { TokenId } from '../contract.js';
import type { Token } from '../state.js';

type ByFlow = Map<Token['flowId'], TokenId[]>;

/** An index of the tokens that wait at joins, so that an arrival costs the same however many tokens the case has. */
export class Arrivals {
  readonly #byScope = new Map<Token['scopeId'], Map<string, ByFlow>>();

  constructor(tokens: readonly Token[]) {
    for (const token of tokens) this.note(token);
  }

  /** How many different flows have a token waiting at this token's join, in its scope. */
  flowCount(token: Token): number {
    return this.#at(token).size;
  }

  /** One token of each flow at this token's join, in its scope. */
  oneOfEachFlow(token: Token): TokenId[] {
    return Array.from(this.#at(token).values(), (ids) => ids.at(-1) as TokenId);
  }

  note(token: Token): void {
    if (token.phase === 'join') entry(this.#at(token), token.flowId, () => []).push(token.id);
  }

  forget(token: Token): void {
    if (token.phase !== 'join') return;
    const byFlow = this.#at(token);
    const ids = byFlow.get(token.flowId);
    ids?.splice(ids.lastIndexOf(token.id), 1);
    if (ids?.length === 0) byFlow.delete(token.flowId);
  }

  #at({ scopeId, elementId }: Token): ByFlow {
    const byJoin = entry(this.#byScope, scopeId, () => new Map());
    return entry(byJoin, elementId, () => new Map());
  }
}

function entry<Key, Value>(map: Map<Key, Value>, key: Key, create: () => NoInfer<Value>): Value {
  const value = map.get(key) ?? create();
  map.set(key, value);
  return value;
}
