import type { Token } from '../state.js';

/** An index of the tokens that wait at joins, so that an arrival need not search all the tokens of the case. */
export class Arrivals {
  readonly #byScope = new Map<Token['scopeId'], Map<string, Token[]>>();

  constructor(tokens: readonly Token[]) {
    for (const token of tokens) this.note(token);
  }

  /** The tokens that wait at this token's element, in its scope. */
  beside(token: Token): readonly Token[] {
    return this.#listFor(token);
  }

  /** The first token at each join of a scope that has any. */
  firstIn(scopeId: Token['scopeId']): Token[] {
    return [...(this.#byScope.get(scopeId)?.values() ?? [])].flatMap(([first]) => first ?? []);
  }

  note(token: Token): void {
    if (token.phase === 'join') this.#listFor(token).push(token);
  }

  forget(token: Token): void {
    if (token.phase !== 'join') return;
    const waiting = this.#listFor(token);
    waiting.splice(waiting.lastIndexOf(token), 1);
  }

  #listFor({ scopeId, elementKey }: Token): Token[] {
    const byJoin = this.#byScope.get(scopeId) ?? insert(this.#byScope, scopeId, new Map<string, Token[]>());
    return byJoin.get(elementKey) ?? insert(byJoin, elementKey, []);
  }
}

function insert<Key, Value>(map: Map<Key, Value>, key: Key, value: Value): Value {
  map.set(key, value);
  return value;
}
