import type { Edit, TokenId } from '../contract.js';
import type { Json, Variables } from '../json.js';
import { isSameJson, ownValue } from '../json-values.js';
import { ROOT_ID, type Token } from '../state.js';
import { Draft } from './draft.js';
import type { Tokens } from './tokens.js';

const NONE: Variables = Object.freeze({});

/** Conditional events listen for these. Setting the value that a variable already has counts, as in Camunda 7. */
export interface Change {
  readonly scopeId: TokenId;
  readonly name: string;
  readonly kind: 'create' | 'update' | 'delete';
}

/** The variables of a case during one step: the dossier, and those of each scope. */
export class Data {
  /** Since the last move. */
  readonly changes: Change[] = [];

  readonly dossier: Draft;

  constructor(
    readonly tokens: Tokens,
    dossier: Variables,
  ) {
    this.dossier = new Draft(dossier);
  }

  /** A token that has just ended can still be read. */
  ownedBy(token: Token): Variables {
    return token.id === ROOT_ID ? this.dossier.snapshot() : (this.tokens.latest(token).variables ?? NONE);
  }

  read(token: Token, name: string): Json | undefined {
    return this.#valueIn(this.#ownerOf(token, name), name);
  }

  /** All that the token sees, inner variables over outer ones. */
  seenBy(token: Token): Variables {
    const outer = this.#outerOf(token);
    return outer ? overlay(this.seenBy(outer), this.ownedBy(token)) : this.ownedBy(token);
  }

  /** Sets each variable in the nearest scope that has it, else in the root of the token's process. */
  assign(token: Token, values: Variables): void {
    const owners = Object.keys(values).map((name) => this.#ownerOf(token, name).id);
    for (const id of new Set(owners)) {
      const isOwned = (_: unknown, index: number) => owners[index] === id;
      this.assignLocal(id, owners.every(isOwned) ? values : Object.fromEntries(Object.entries(values).filter(isOwned)));
    }
  }

  assignLocal(scopeId: TokenId, values: Variables): void {
    const scope = this.tokens.find(scopeId);
    if (!scope) return;
    for (const name of Object.keys(values)) {
      this.changes.push({ scopeId, name, kind: this.#valueIn(scope, name) === undefined ? 'create' : 'update' });
      if (scopeId === ROOT_ID) this.dossier.set(name, values[name]);
    }
    if (scopeId !== ROOT_ID) this.tokens.update(scopeId, { variables: overlay(this.ownedBy(scope), values) });
  }

  /** Also once the case's own token has ended. */
  edit({ variables, removed = [] }: Edit): void {
    const present = removed.filter((name) => this.dossier.get(name) !== undefined);
    for (const [name, value] of [...present.map((each) => [each, undefined] as const), ...Object.entries(variables)]) {
      const kind = value === undefined ? 'delete' : this.dossier.get(name) === undefined ? 'create' : 'update';
      this.changes.push({ scopeId: ROOT_ID, name, kind });
      this.dossier.set(name, value);
    }
  }

  remove(token: Token, name: string): void {
    const owner = this.#ownerOf(token, name);
    if (this.#valueIn(owner, name) === undefined || !this.tokens.find(owner.id)) return;
    this.changes.push({ scopeId: owner.id, name, kind: 'delete' });
    if (owner.id === ROOT_ID) this.dossier.set(name, undefined);
    else {
      const { [name]: _, ...variables } = this.ownedBy(owner);
      this.tokens.update(owner.id, { variables });
    }
  }

  #valueIn(scope: Token, name: string): Json | undefined {
    return scope.id === ROOT_ID ? this.dossier.get(name) : ownValue(this.ownedBy(scope), name);
  }

  #ownerOf(token: Token, name: string): Token {
    const outer = this.#outerOf(token);
    return outer && !Object.hasOwn(this.ownedBy(token), name) ? this.#ownerOf(outer, name) : token;
  }

  #outerOf({ call, scopeId }: Token): Token | undefined {
    return call ? undefined : this.tokens.find(scopeId);
  }
}

/** Returns `base` itself if nothing changes, which lets a caller skip writing it. */
function overlay(base: Variables, changes: Variables): Variables {
  const isUnchanged = Object.keys(changes).every((name) => isSameJson(ownValue(base, name), changes[name]));
  // Spreading defines keys. Assigning them would call the `__proto__` setter.
  return isUnchanged ? base : { ...base, ...changes };
}
