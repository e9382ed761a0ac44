import type { Json } from '../../../engine/json.js';
import type { Shape, Simple } from './shape.js';
import { childrenOf, type XmlNode } from './xml-tree.js';

export const anything: Simple = { kind: 'simple', schema: {} };

export function builtIn(name: string): Simple {
  if (name === 'anyType') return anything;
  if (name === 'boolean') return { kind: 'simple', schema: { type: 'boolean' } };
  if (/^(decimal|float|double)$/.test(name)) return { kind: 'simple', schema: { type: 'number' } };
  if (/(integer|int|long|short|byte)$/i.test(name)) return { kind: 'simple', schema: { type: 'integer' } };
  return { kind: 'simple', schema: { type: 'string', ...(name !== 'string' && { description: `xs:${name}` }) } };
}

const bounds = new Map([
  ['minInclusive', ['minimum']],
  ['maxInclusive', ['maximum']],
  ['minExclusive', ['exclusiveMinimum']],
  ['maxExclusive', ['exclusiveMaximum']],
  ['minLength', ['minLength']],
  ['maxLength', ['maxLength']],
  ['length', ['minLength', 'maxLength']],
]);

/** Patterns are left to the service, since XML Schema has a dialect of its own. */
export function restricted(base: Simple, restriction: XmlNode): Simple {
  const schema = { ...base.schema };
  const values = childrenOf(restriction, 'enumeration').map(({ attributes }) => attributes.get('value') ?? '');
  if (values.length > 0) schema.enum = [...new Set(values.map((value) => valueIn(base, value)))];
  // The length of binary data counts bytes.
  const facets = /Binary$/.test(`${schema.description}`) ? [] : restriction.children;
  for (const { name, attributes } of facets) {
    const bound = Number(attributes.get('value'));
    for (const keyword of Number.isFinite(bound) ? (bounds.get(name) ?? []) : []) schema[keyword] = bound;
  }
  return { kind: 'simple', schema };
}

export function fixedTo(value: string | undefined, shape: Shape): Shape {
  if (value === undefined || shape.kind !== 'simple') return shape;
  return { kind: 'simple', schema: { ...shape.schema, enum: [valueIn(shape, value)] } };
}

/** Text that is not of its type stays text, for the check of the reply to find. So does a whole number that a double cannot hold. */
export function valueIn({ schema }: Simple, text: string): Json {
  if (schema.type === undefined || (schema.type === 'string' && !schema.description && !schema.enum)) return text;
  const token = text.trim();
  if (schema.type === 'string')
    return /^xs:(normalizedString|anySimpleType)/.test(`${schema.description}`) ? text : token;
  if (schema.type === 'boolean') return /^(true|false|1|0)$/.test(token) ? token === 'true' || token === '1' : token;
  const number = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(token) ? Number(token) : Number.NaN;
  return (schema.type === 'integer' ? Number.isSafeInteger : Number.isFinite)(number) ? number : token;
}
