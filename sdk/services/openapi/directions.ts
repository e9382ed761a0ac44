import { addUnder } from '../../../engine/groups.js';
import type { JsonSchema } from '../contracts/contract.js';
import { mapChildren, type Names, nameReferredBy, namesIn, partsOf, refTo } from '../contracts/definitions.js';
import { fieldsOf, itemsOf } from './documents.js';

type Mark = 'readOnly' | 'writeOnly';

/**
 * A request leaves out the fields that are `readOnly`, and a reply those that are `writeOnly`, even where they are required.
 * So a definition that holds such a field, at any remove, gets a twin for requests: `Pet` and `PetRequest`.
 */
export class Directions {
  readonly #definitions: Record<string, JsonSchema>;
  readonly #twinOf = new Map<string, string>();
  readonly #originalOf = new Map<string, string>();

  constructor(definitions: Record<string, JsonSchema>, names: Names) {
    this.#definitions = definitions;
    for (const name of thoseMarked(definitions)) {
      const twin = names.take(`${name}Request`);
      this.#twinOf.set(name, twin);
      this.#originalOf.set(twin, name);
    }
  }

  forRequest = (schema: JsonSchema): JsonSchema => this.#without('readOnly', schema);

  forReply = (schema: JsonSchema): JsonSchema => this.#without('writeOnly', schema);

  readonly define = (name: string): JsonSchema => {
    const original = this.#originalOf.get(name);
    return (original ? this.forRequest : this.forReply)(this.#definitions[original ?? name] ?? {});
  };

  /** `inherited` are the marked fields of the other parts of an `allOf` that this schema is in. */
  #without(mark: Mark, given: JsonSchema, inherited: string[] = []): JsonSchema {
    const { readOnly: _, writeOnly: __, ...plain } = given;
    const marked = [...inherited, ...this.#fieldsMarked(mark, given)];
    const parts = itemsOf(given.allOf);
    const schema = mapChildren(plain, (child) => this.#without(mark, child, parts.includes(child) ? marked : []));
    if (schema.required) schema.required = itemsOf(schema.required).filter((name) => !marked.includes(`${name}`));
    if (schema.properties) {
      const properties = Object.entries(fieldsOf(schema.properties));
      schema.properties = Object.fromEntries(properties.filter(([name]) => !marked.includes(name)));
    }
    const twin = mark === 'readOnly' && this.#twinOf.get(nameReferredBy(schema) ?? '');
    return twin ? { ...schema, ...refTo(twin) } : schema;
  }

  #fieldsMarked(mark: Mark, schema: JsonSchema): string[] {
    return this.#allOf(schema)
      .flatMap((part) => Object.entries(fieldsOf(part.properties)))
      .filter(([, field]) => this.#allOf(fieldsOf(field)).some((part) => part[mark]))
      .map(([name]) => name);
  }

  /** The schemas that all apply where this one does. */
  #allOf(schema: JsonSchema): JsonSchema[] {
    const all = new Set([schema]);
    for (const part of all) {
      const name = nameReferredBy(part);
      if (name) all.add(this.#definitions[name] ?? {});
      for (const each of itemsOf(part.allOf)) all.add(fieldsOf(each));
    }
    return [...all];
  }
}

function thoseMarked(definitions: Record<string, JsonSchema>): Set<string> {
  const marked = new Set<string>();
  const users = new Map<string, string[]>();
  for (const [name, schema] of Object.entries(definitions)) {
    if (partsOf(schema).some(({ readOnly, writeOnly }) => readOnly || writeOnly)) marked.add(name);
    for (const used of namesIn(schema)) addUnder(users, used, name);
  }
  for (const name of marked) for (const user of users.get(name) ?? []) marked.add(user);
  return marked;
}
