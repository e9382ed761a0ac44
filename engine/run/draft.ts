import type { VariableChange } from '../contract.js';
import type { Json, Variables } from '../json.js';
import { isSameJson, ownValue } from '../json-values.js';

type Entry = { readonly whole: Variables } | { readonly name: string; readonly value: Json | undefined };

/**
 * The dossier during one step. It is copied once and then changed in place, until someone takes it as a whole.
 * A copy for each change would keep a loop over a wide dossier busy for minutes.
 */
export class Draft {
  /** These variables get these values, whatever they are set to. */
  pinned: Variables | undefined;
  /** What was there before each change. */
  readonly #journal: Entry[] = [];
  #variables: Variables;
  #isShared = true;

  constructor(variables: Variables) {
    this.#variables = variables;
  }

  /** What it gives never changes. It is the same object for as long as no variable does. */
  snapshot(): Variables {
    this.#isShared = true;
    return this.#variables;
  }

  get(name: string): Json | undefined {
    return ownValue(this.#variables, name);
  }

  /** Undefined removes the variable. */
  set(name: string, given: Json | undefined): void {
    const value = this.pinned && Object.hasOwn(this.pinned, name) ? this.pinned[name] : given;
    const before = this.get(name);
    if (isSameJson(before, value)) return;
    if (this.#isShared) this.#journal.push({ whole: this.#variables });
    this.#journal.push({ name, value: before });
    this.#write(name, value);
  }

  /** A point to roll back to. */
  get changeCount(): number {
    return this.#journal.length;
  }

  /** Each variable that has changed since that point, with its value then and now. The two may be equal again. */
  changesSince(changeCount: number): VariableChange[] {
    const changes = new Map<string, VariableChange>();
    for (const entry of this.#journal.slice(changeCount)) {
      if ('whole' in entry || changes.has(entry.name)) continue;
      changes.set(entry.name, { name: entry.name, before: entry.value, after: this.get(entry.name) });
    }
    // The trace must not depend on the order of a value's keys, which the database does not keep.
    return [...changes.values()].sort((one, other) => (one.name < other.name ? -1 : 1));
  }

  rollBack(changeCount: number): void {
    for (const entry of this.#journal.splice(changeCount).reverse()) {
      if ('name' in entry) this.#write(entry.name, entry.value);
      else [this.#variables, this.#isShared] = [entry.whole, true];
    }
  }

  #write(name: string, value: Json | undefined): void {
    if (this.#isShared) [this.#variables, this.#isShared] = [{ ...this.#variables }, false];
    if (value === undefined) delete this.#variables[name];
    else if (Object.hasOwn(this.#variables, name)) this.#variables[name] = value;
    // Assigning a new key could call the `__proto__` setter.
    else Object.defineProperty(this.#variables, name, { value, enumerable: true, writable: true, configurable: true });
  }
}
