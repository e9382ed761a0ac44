import type { TokenId } from '../contract.js';
import { findToken, type ProcessState, positionOf, type Token } from '../state.js';
import { type ScopeWithVariables, scopesWithVariables } from '../variables.js';
import { Arrivals } from './arrivals.js';

/** The tokens of a case during one step. Tokens are replaced, never changed, so a journal is enough to roll back. */
export class Tokens {
  readonly #sorted: Token[];
  readonly #firstNewId: TokenId;
  #nextId: TokenId;
  #journal: { id: TokenId; before: Token | undefined }[] = [];
  #arrivals: Arrivals | undefined;

  constructor({ tokens, nextTokenId }: ProcessState) {
    this.#sorted = tokens.slice();
    this.#firstNewId = nextTokenId;
    this.#nextId = nextTokenId;
  }

  /** How many tokens this step has created, those rolled back included. */
  get created(): number {
    return this.#nextId - this.#firstNewId;
  }

  /** Built on first use, since most steps meet no join. */
  get arrivals(): Arrivals {
    this.#arrivals ??= new Arrivals(this.#sorted);
    return this.#arrivals;
  }

  /** Sorted by id. */
  get all(): readonly Token[] {
    return this.#sorted;
  }

  get(id: TokenId | undefined): Token {
    const token = this.find(id);
    if (!token) throw new Error(`Token ${id} has ended.`);
    return token;
  }

  find(id: TokenId | undefined): Token | undefined {
    return findToken(this.#sorted, id);
  }

  scopesWithVariables({ id }: Token): ScopeWithVariables[] {
    return scopesWithVariables(this.#sorted, id);
  }

  hasChildren(scope: Token): boolean {
    return this.#sorted.some(({ scopeId, phase }) => scopeId === scope.id && phase !== 'subscribed');
  }

  /** At any depth, oldest first. One pass finds them all, because a token is younger than its scope. */
  inside(scope: Token): Token[] {
    const found: Token[] = [];
    for (let position = positionOf(this.#sorted, scope.id + 1); position < this.#sorted.length; position++) {
      const token = this.#sorted[position] as Token;
      if (token.scopeId === scope.id || findToken(found, token.scopeId)) found.push(token);
    }
    return found;
  }

  create(elementId: string, scopeId: TokenId | undefined, flowId?: string): Token {
    const token: Mutable<Token> = { id: this.#nextId++, elementId, phase: 'entering' };
    if (scopeId !== undefined) token.scopeId = scopeId;
    if (flowId !== undefined) token.flowId = flowId;
    this.#change(token.id, token);
    return token;
  }

  update(id: TokenId, changes: Partial<Pick<Token, 'phase' | 'variables' | 'expected'>>): void {
    this.#change(id, { ...this.get(id), ...changes });
  }

  remove(id: TokenId): void {
    this.#change(id, undefined);
  }

  commit(): void {
    this.#journal = [];
  }

  /** Returns to the last commit. The ids that were given out since stay used. */
  rollBack(): void {
    for (const { id, before } of this.#journal.reverse()) this.#write(id, before);
    this.#journal = [];
  }

  toState(): ProcessState {
    return { nextTokenId: this.#nextId, tokens: this.#sorted };
  }

  #change(id: TokenId, token: Token | undefined): void {
    this.#journal.push({ id, before: this.#write(id, token) });
  }

  #write(id: TokenId, token: Token | undefined): Token | undefined {
    const position = positionOf(this.#sorted, id);
    const before = this.#sorted[position]?.id === id ? this.#sorted[position] : undefined;
    if (token && before) this.#sorted[position] = token;
    else if (token) this.#sorted.splice(position, 0, token);
    else if (before) this.#sorted.splice(position, 1);
    if (before) this.#arrivals?.forget(before);
    if (token) this.#arrivals?.note(token);
    return before;
  }
}

type Mutable<T> = { -readonly [Key in keyof T]: T[Key] };
