import type { Json } from '../../../engine/json.js';
import { isObject } from '../../../engine/json-values.js';
import type { JsonSchema } from './contract.js';

const prefix = '#/definitions/';

export const refTo = (name: string): JsonSchema => ({ $ref: prefix + name });

export const nameReferredBy = ({ $ref }: JsonSchema): string | undefined =>
  typeof $ref === 'string' ? $ref.slice(prefix.length) : undefined;

/** Hands out names that are identifiers, each once. */
export class Names {
  readonly #taken = new Set(['__proto__']);

  take(wish: string): string {
    const base = wish.replace(/\W+/g, '_').replace(/^(?=\d|$)/, '_');
    let name = base;
    for (let count = 2; this.#taken.has(name); count++) name = `${base}_${count}`;
    this.#taken.add(name);
    return name;
  }
}

const holdingOne = new Set(['items', 'additionalProperties']);
const holdingList = new Set(['allOf', 'anyOf', 'prefixItems']);
const holdingNamed = new Set(['properties', 'patternProperties']);

/** A copy in which each schema directly inside this one is replaced. */
export function mapChildren(schema: JsonSchema, change: (child: JsonSchema) => JsonSchema): JsonSchema {
  const changed = (child: Json): Json => (isObject(child) ? change(child) : child);
  const entries = Object.entries(schema).map(([keyword, value]) => {
    if (holdingOne.has(keyword)) return [keyword, changed(value)];
    if (holdingList.has(keyword) && Array.isArray(value)) return [keyword, value.map(changed)];
    if (!holdingNamed.has(keyword) || !isObject(value)) return [keyword, value];
    return [keyword, Object.fromEntries(Object.entries(value).map(([name, child]) => [name, changed(child)]))];
  });
  return Object.fromEntries(entries);
}

/** The schema and all inside it. Refs are not followed. */
export function partsOf(schema: JsonSchema): JsonSchema[] {
  const parts = [schema];
  for (const part of parts) {
    mapChildren(part, (child) => {
      parts.push(child);
      return child;
    });
  }
  return parts;
}

export const namesIn = (schema: JsonSchema): string[] => partsOf(schema).flatMap((part) => nameReferredBy(part) ?? []);

/** The definitions that these schemas need, at any remove. The nearest are defined first. */
export function reachedFrom(schemas: JsonSchema[], define: (name: string) => JsonSchema): Record<string, JsonSchema> {
  const names = new Set(schemas.flatMap(namesIn));
  const reached: Record<string, JsonSchema> = {};
  for (const name of names) {
    reached[name] = define(name);
    for (const next of namesIn(reached[name])) names.add(next);
  }
  return reached;
}

export function objectOf(fields: { name: string; schema: JsonSchema; isRequired: boolean }[]): JsonSchema {
  const required = fields.filter(({ isRequired }) => isRequired).map(({ name }) => name);
  return {
    type: 'object',
    properties: Object.fromEntries(fields.map(({ name, schema }) => [name, schema])),
    ...(required.length > 0 && { required: [...new Set(required)] }),
    additionalProperties: false,
  };
}
