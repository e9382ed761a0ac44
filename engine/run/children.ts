import type { TokenId } from '../contract.js';
import type { Token } from '../state.js';

/** An index of the tokens directly inside each scope, so that work in one scope need not search all of the case. */
export class Children {
  readonly #byScope = new Map<Token['scopeId'], Set<TokenId>>();

  constructor(tokens: readonly Token[]) {
    for (const token of tokens) this.note(token);
  }

  /** In no particular order. */
  of(scopeId: TokenId): Iterable<TokenId> {
    return this.#byScope.get(scopeId) ?? [];
  }

  note({ id, scopeId }: Token): void {
    if (!this.#byScope.get(scopeId)?.add(id)) this.#byScope.set(scopeId, new Set([id]));
  }

  forget({ id, scopeId }: Token): void {
    this.#byScope.get(scopeId)?.delete(id);
  }
}
