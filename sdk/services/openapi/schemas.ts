import { parse } from 'node:path';
import type { Json, Variables } from '../../../engine/json.js';
import { isObject } from '../../../engine/json-values.js';
import type { JsonSchema } from '../contracts/contract.js';
import { mapChildren, Names, refTo } from '../contracts/definitions.js';
import { type Documents, fieldsOf, itemsOf, type Located } from './documents.js';

const types: Json[] = ['null', 'boolean', 'integer', 'number', 'string', 'array', 'object'];
const isText = (value: Json): boolean => typeof value === 'string';
const isNumber = (value: Json): boolean => Number.isFinite(value);
const isCount = (value: Json): boolean => Number.isInteger(value) && Number(value) >= 0;
const isTrue = (value: Json): boolean => value === true;
const isList = (value: Json): boolean => Array.isArray(value) && value.length > 0;
const isSchema = (value: Json): boolean => isObject(value) || typeof value === 'boolean';
const each = (keywords: string, fits: (value: Json) => boolean) =>
  keywords.split(' ').map((keyword) => [keyword, fits] as const);

/** Any other keyword is dropped, and so is one with a value that it cannot have: few published contracts are flawless. */
const kept = new Map([
  ...each('description format', isText),
  ...each('minimum maximum exclusiveMinimum exclusiveMaximum', isNumber),
  ...each('multipleOf', (value) => isNumber(value) && Number(value) > 0),
  ...each('minLength maxLength minItems maxItems minProperties maxProperties', isCount),
  ...each('uniqueItems readOnly writeOnly', isTrue),
  ...each('enum', isList),
  ...each('allOf anyOf prefixItems', (value) => isList(value) && itemsOf(value).every(isSchema)),
  ...each('items additionalProperties', isSchema),
  ...each('properties', isObject),
  ...each('patternProperties', (value) => isObject(value) && Object.keys(value).every(isPattern)),
  ...each('required', (value) => isList(value) && itemsOf(value).every(isText)),
  ...each('type', (value) => [value].flat().length > 0 && [value].flat().every((type) => types.includes(type))),
  ...each('pattern', isPattern),
  ...each('const', () => true),
]);

/** Turns the schemas of OpenAPI 3.0 and 3.1 into plain JSON Schema. */
export class Schemas {
  readonly names = new Names();
  readonly #documents: Documents;
  readonly #nameAt = new Map<string, string>();
  readonly #sources = new Map<string, Located<Json>>();

  constructor(documents: Documents) {
    this.#documents = documents;
  }

  /** What a name in the refs of `convert` stands for. */
  readonly define = (name: string): JsonSchema => {
    const { file, value } = this.#sources.get(name) as Located<Json>;
    return this.convert(file, value);
  };

  convert(file: string, given: Json | undefined): JsonSchema {
    const { $ref, nullable, ...keywords } = fieldsOf(given);
    const sound = Object.entries(modernised(keywords)).filter(([keyword, value]) => kept.get(keyword)?.(value));
    const own = mapChildren(Object.fromEntries(sound), (child) => this.convert(file, child));
    const schema = typeof $ref === 'string' ? { ...own, ...refTo(this.#nameOf(file, $ref)) } : own;
    return nullable === true ? orNull(schema) : schema;
  }

  #nameOf(from: string, ref: string): string {
    const { steps, ...source } = this.#documents.target(from, ref);
    const place = JSON.stringify([source.file, steps]);
    const name = this.#nameAt.get(place) ?? this.names.take(steps.at(-1) ?? parse(source.file).name);
    this.#nameAt.set(place, name);
    this.#sources.set(name, source);
    return name;
  }
}

function modernised({ oneOf, ...schema }: Variables): Variables {
  // The branches of most contracts' `oneOf` overlap, so a sound reply would match two.
  if (oneOf && schema.anyOf) schema.allOf = [...itemsOf(schema.allOf), { anyOf: oneOf }];
  else if (oneOf) schema.anyOf = oneOf;
  for (const [keyword, value] of Object.entries(schema)) {
    const isQuotedBound =
      /^(min|max|multipleOf|exclusive)/.test(keyword) && typeof value === 'string' && /^-?\d+(\.\d+)?$/.test(value);
    if (isQuotedBound) schema[keyword] = Number(value);
  }
  if (schema.exclusiveMinimum === true) schema.exclusiveMinimum = schema.minimum ?? null;
  if (schema.exclusiveMaximum === true) schema.exclusiveMaximum = schema.maximum ?? null;
  if (Array.isArray(schema.required)) schema.required = [...new Set(schema.required)];
  if (isObject(schema.properties)) {
    const properties = Object.entries(schema.properties).map(([name, value]) => [name, isSchema(value) ? value : {}]);
    schema.properties = Object.fromEntries(properties);
  }
  // YAML reads `enum: [1, true]` as a number and a truth value, whatever the type beside it says.
  if (schema.type === 'string' && Array.isArray(schema.enum)) {
    schema.enum = schema.enum.map((value) => (value === null ? null : String(value)));
  }
  return schema;
}

function orNull(schema: JsonSchema): JsonSchema {
  if (schema.type && !['$ref', 'allOf', 'anyOf', 'const'].some((keyword) => keyword in schema)) {
    const withNull = (values: Json, nothing: Json): Json[] => [...new Set([values, nothing].flat())];
    return {
      ...schema,
      type: withNull(schema.type, 'null'),
      ...(schema.enum && { enum: withNull(schema.enum, null) }),
    };
  }
  const { description, readOnly, writeOnly, ...rest } = schema;
  const notes = Object.entries({ description, readOnly, writeOnly }).filter(([, value]) => value !== undefined);
  return { ...(Object.fromEntries(notes) as Variables), anyOf: [rest, { type: 'null' }] };
}

/** Some are written for Java or .NET. */
function isPattern(value: Json): boolean {
  try {
    const isForeign = /\\[AZz]|\[:\w+:]/.test(String(value));
    return typeof value === 'string' && !isForeign && !!new RegExp(value, /\\p{/i.test(value) ? 'u' : '');
  } catch {
    return false;
  }
}
