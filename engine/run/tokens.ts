import type { TokenId } from '../contract.js';
import { findToken, isOnPath, lineOf, type ProcessState, positionOf, scopesFirst, type Token } from '../state.js';
import { Arrivals } from './arrivals.js';
import { Children } from './children.js';

export type TokenParts = Partial<Omit<Token, 'id' | 'elementKey' | 'scopeId'>>;

/** Most steps look into a scope once or twice, which costs less than keeping an index. */
const SEARCHES_BEFORE_INDEX = 8;

/** The tokens of a case during one step. Those that it was given are replaced, never changed, and a journal rolls back. */
export class Tokens {
  readonly #sorted: Token[];
  readonly #firstNewId: TokenId;
  readonly #journal: { id: TokenId; before: Token | undefined; phase: Token['phase'] | undefined }[] = [];
  #nextId: TokenId;
  #arrivals: Arrivals | undefined;
  #children: Children | undefined;
  #searches = 0;
  #withNewData: Token[] | undefined;

  constructor({ tokens, nextTokenId }: ProcessState) {
    this.#sorted = tokens.slice();
    this.#firstNewId = nextTokenId;
    this.#nextId = nextTokenId;
  }

  /** How many tokens this step has created, those rolled back included. With an id, only that token and later ones. */
  created(since: TokenId = 0): number {
    return this.#nextId - Math.max(this.#firstNewId, since);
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

  /** The token as it is now or, if it has ended, as it was given. */
  latest(token: Token): Token {
    return this.find(token.id) ?? token;
  }

  /** A token that has just ended is still first in its line. */
  lineOf(token: Token): Token[] {
    return [this.latest(token), ...lineOf(this.#sorted, token.scopeId)];
  }

  hasPathsIn({ id }: Token): boolean {
    return this.#sorted.findLastIndex((token) => token.scopeId === id && isOnPath(token)) >= 0;
  }

  /** Oldest first. */
  childrenOf({ id }: Token): Token[] {
    return this.#oldestFirst(this.#idsIn(id));
  }

  /** These tokens and all inside them, each scope before its contents. */
  withAllInside(tops: readonly Token[]): Token[] {
    const ids = new Set(tops.map(({ id }) => id));
    for (const id of ids) for (const inner of this.#idsIn(id)) ids.add(inner);
    return scopesFirst(this.#oldestFirst(ids));
  }

  /** Those that were given other data to keep since this was last called. The first time, all. */
  takeWithNewData(): readonly Token[] {
    const tokens = this.#withNewData ?? this.#sorted;
    this.#withNewData = [];
    return tokens;
  }

  /** The new token is in the same process as its scope, unless the parts say otherwise. */
  create(elementKey: string, scope: Token, parts?: TokenParts): Token {
    const token: Token = { id: this.#nextId++, elementKey, phase: 'entering', scopeId: scope.id };
    if (scope.modelKey !== undefined) Object.assign(token, { modelKey: scope.modelKey });
    this.#change(token.id, Object.assign(token, parts));
    return token;
  }

  /** Goes on under a new id, so that a late command for an earlier save point of this visit cannot pass the next. */
  renew({ id }: Token): Token {
    const token = Object.assign({}, this.get(id), { id: this.#nextId++ });
    this.remove(id);
    this.#change(token.id, token);
    return token;
  }

  update(id: TokenId, changes: TokenParts): Token {
    // Spreading gives each copy a hidden class of its own in V8, which slows every later read of a token.
    const token = Object.assign({}, this.get(id), changes);
    this.#change(id, token);
    return token;
  }

  /** Most changes are of the phase alone, and to a token that this step has made. Nothing outside has seen that one yet. */
  setPhase(id: TokenId, phase: Token['phase']): Token {
    const token = this.get(id);
    if (id < this.#firstNewId || token.phase === 'join' || phase === 'join') return this.update(id, { phase });
    this.#journal.push({ id, before: token, phase: token.phase });
    (token as { phase: Token['phase'] }).phase = phase;
    return token;
  }

  remove(id: TokenId): void {
    this.#change(id, undefined);
  }

  /** A point to roll back to. */
  get changeCount(): number {
    return this.#journal.length;
  }

  /** The ids that were given out since stay used. */
  rollBack(changeCount: number): void {
    for (const { id, before, phase } of this.#journal.splice(changeCount).reverse()) {
      this.#write(id, phase ? Object.assign(before as Token, { phase }) : before);
    }
  }

  toState(): Pick<ProcessState, 'nextTokenId' | 'tokens'> {
    return { nextTokenId: this.#nextId, tokens: this.#sorted };
  }

  #idsIn(id: TokenId): Iterable<TokenId> {
    if (this.#searches++ === SEARCHES_BEFORE_INDEX) this.#children = new Children(this.#sorted);
    return this.#children?.of(id) ?? this.#sorted.filter(({ scopeId }) => scopeId === id).map((token) => token.id);
  }

  #oldestFirst(ids: Iterable<TokenId>): Token[] {
    return [...ids]
      .sort((left, right) => left - right)
      .map((id) => this.find(id))
      .filter((token) => token !== undefined);
  }

  #change(id: TokenId, token: Token | undefined): void {
    this.#journal.push({ id, before: this.#write(id, token), phase: undefined });
  }

  #write(id: TokenId, token: Token | undefined): Token | undefined {
    const position = positionOf(this.#sorted, id);
    const before = this.#sorted[position]?.id === id ? this.#sorted[position] : undefined;
    if (token && before) this.#sorted[position] = token;
    else if (token) this.#sorted.splice(position, 0, token);
    else if (before) this.#sorted.splice(position, 1);
    if (before) this.#arrivals?.forget(before);
    if (token) this.#arrivals?.note(token);
    if (before && !token) this.#children?.forget(before);
    if (token && !before) this.#children?.note(token);
    if (token && !keepsSameData(token, before)) this.#withNewData?.push(token);
    return before;
  }
}

const keepsSameData = ({ variables, completed, loop }: Token, before: Token | undefined): boolean =>
  variables === before?.variables && completed === before?.completed && loop === before?.loop;
