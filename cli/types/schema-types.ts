import type { Json, Variables } from '../../engine/index.js';
import { isObject, keyInPointer, ownValue } from '../../engine/json-values.js';
import { block, comment, grouped, type Identifiers, intersection, literal, member, union } from './syntax.js';

export type Schema = Json | undefined;

const ANY = 'Json';
const scalars: Record<string, string> = {
  string: 'string',
  number: 'number',
  integer: 'number',
  boolean: 'boolean',
  null: 'null',
};

const listIn = (value: Schema): Json[] => (Array.isArray(value) ? value : []);
const objectIn = (value: Schema): Variables => (isObject(value) ? value : {});

/**
 * The types of the JSON Schemas in one document. An object has the fields that it lists and no others, unless it says that
 * it may: JSON Schema's own default would let every misspelling pass.
 */
export class SchemaTypes {
  readonly #names = new Map<Schema, string>();

  constructor(
    private readonly document: Variables,
    private readonly prefix: string,
    private readonly identifiers: Identifiers,
  ) {}

  /** One for each schema that has a name so far, or that a `$ref` leads to from those. */
  get declarations(): string[] {
    const declarations: string[] = [];
    // The names grow as this goes. To follow each ref at once would overflow the stack in a large contract.
    for (const [schema, name] of this.#names) {
      declarations.push(`${comment(objectIn(schema).description)}export type ${name} = ${this.typeOf(schema)};`);
    }
    return declarations;
  }

  named(schema: Schema, suffix: string): string {
    const name = this.#names.get(schema) ?? this.identifiers.from(this.prefix, suffix);
    this.#names.set(schema, name);
    return name;
  }

  typeOf(schema: Schema): string {
    if (schema === false) return 'never';
    if (!isObject(schema)) return ANY;
    if ('const' in schema) return literal(schema.const);
    if (Array.isArray(schema.enum)) return union(schema.enum.map(literal));
    const target = this.#targetOf(schema);
    const choices = [listIn(schema.anyOf), listIn(schema.oneOf)].map((all) => all.map((each) => this.typeOf(each)));
    const parts = [
      isObject(target) ? this.named(target, stepsTo(schema)?.at(-1) ?? '') : ANY,
      this.#ownTypeOf(schema),
      ...listIn(schema.allOf).map((each) => this.typeOf(each)),
      ...choices.map((types) => (types.length === 0 || types.includes(ANY) ? ANY : union(types))),
    ].filter((type) => type !== ANY);
    // A bare "type": "object" beside the parts that list the fields adds nothing.
    const telling = parts.length > 1 ? parts.filter((type) => type !== 'Variables') : parts;
    return intersection(telling.length > 0 ? telling : parts) || ANY;
  }

  /** Undefined if the schema does not list it. */
  fieldOf(schema: Schema, name: string): { schema: Schema; isRequired: boolean } | undefined {
    const parts = this.#partsOf(schema);
    const listed = parts.map((part) => ownValue(objectIn(part.properties), name)).find((each) => each !== undefined);
    const isRequired = parts.some(({ required }) => listIn(required).includes(name));
    return listed === undefined ? undefined : { schema: listed, isRequired };
  }

  itemOf(schema: Schema): Schema {
    return this.#partsOf(schema).find(({ items }) => isObject(items))?.items;
  }

  /** The schema, and all that apply along with it. */
  #partsOf(schema: Schema): Variables[] {
    const parts = new Set([objectIn(schema)]);
    for (const part of parts) {
      for (const next of [this.#targetOf(part), ...listIn(part.allOf)]) if (isObject(next)) parts.add(next);
    }
    return [...parts];
  }

  #targetOf(schema: Variables): Schema {
    return stepsTo(schema)?.reduce<Schema>((holder, name) => Object(holder)[name], this.document);
  }

  #ownTypeOf(schema: Variables): string {
    const implied = Object.keys(fieldsIn(schema)).length > 0 ? 'object' : schema.items ? 'array' : [];
    // The dossier's check honours OpenAPI's `nullable`.
    const orNull = schema.type && schema.nullable === true ? 'null' : [];
    const types = [schema.type ?? implied, orNull].flat().map((type) => {
      if (type === 'object') return this.#objectOf(schema);
      if (type !== 'array') return scalars[`${type}`] ?? ANY;
      // The places of a tuple are not told apart.
      return `${grouped(schema.prefixItems ? ANY : this.typeOf(schema.items))}[]`;
    });
    return types.length > 0 ? union(types) : ANY;
  }

  #objectOf(schema: Variables): string {
    const required = listIn(schema.required);
    const members = Object.entries(fieldsIn(schema)).map(
      ([name, field]) =>
        comment(objectIn(field).description) + member(name, this.typeOf(field), !required.includes(name)),
    );
    const more = schema.additionalProperties ?? schema.unevaluatedProperties;
    const others = [...(more ? [more] : []), ...Object.values(objectIn(schema.patternProperties))];
    if (members.length > 0)
      return block([...members, ...(others.length > 0 ? ['[name: string]: Json | undefined;'] : [])]);
    if (others.length > 0) return `{ [name: string]: ${union(others.map((each) => this.typeOf(each)))} }`;
    return more === false ? '{ [name: string]: never }' : 'Variables';
  }
}

/** Only a JSON Pointer into the document is followed. */
function stepsTo({ $ref }: Variables): string[] | undefined {
  if (typeof $ref !== 'string' || !/^#(\/|$)/.test($ref)) return undefined;
  const [, ...names] = decodeURIComponent($ref).split('/');
  return names.map(keyInPointer);
}

/** Those that only a condition brings in are listed too. */
function fieldsIn({ properties, dependentSchemas, ...schema }: Variables): Variables {
  const fields = { ...objectIn(properties) };
  for (const branch of [schema.then, schema.else, ...Object.values(objectIn(dependentSchemas))]) {
    const more = Object.entries(objectIn(objectIn(branch).properties));
    for (const [name, field] of more) if (!Object.hasOwn(fields, name)) fields[name] = field;
  }
  return fields;
}
