import { expect, test } from 'vitest';
import { SchemaTypes } from '../../cli/types/schema-types.js';
import { Identifiers } from '../../cli/types/syntax.js';

const text = { type: 'string' };

function typesOf(schema): string {
  const types = new SchemaTypes(schema, 'order', new Identifiers([]));
  types.named(schema, 'dossier');
  return types.declarations.join(' ').replace('export type OrderDossier = ', '').replace(/\s+/g, ' ');
}

test.each([
  [{ type: ['string', 'null'] }, 'string | null;'],
  [{ type: 'string', nullable: true }, 'string | null;'],
  [{ type: 'array', items: { enum: ['a', 1] } }, '("a" | 1)[];'],
  [{ type: 'object' }, 'Variables;'],
  [{ type: 'object', additionalProperties: text }, '{ [name: string]: string };'],
  [
    { properties: { 'a b': text }, additionalProperties: true },
    '{ "a b"?: string; [name: string]: Json | undefined };',
  ],
  [{ properties: { a: text }, oneOf: [{ required: ['a'] }, { required: ['b'] }] }, '{ a?: string };'],
  [{ type: 'object', allOf: [{ properties: { a: text }, required: ['a'] }] }, '{ a: string };'],
  [
    { properties: { a: text }, anyOf: [{ properties: { b: text } }, text] },
    '{ a?: string } & ({ b?: string } | string);',
  ],
  [JSON.parse('{"properties": {"a": false}, "then": {"properties": {"b": true}}}'), '{ a?: never; b?: Json };'],
  [{ properties: { next: { $ref: '#' } } }, '{ next?: OrderDossier };'],
  [
    { properties: { a: { $ref: '#/$defs/a~1b%20c' } }, $defs: { 'a/b c': { const: '*/' } } },
    '{ a?: OrderABC }; export type OrderABC = "*/";',
  ],
])('%j', (schema, expected) => {
  expect(typesOf(schema)).toBe(expected);
});

test('a chain of thousands of refs is followed to its end', () => {
  const links = Array.from({ length: 5000 }, (_, index) => [index, { items: { $ref: `#/$defs/${index + 1}` } }]);

  const types = typesOf({ $ref: '#/$defs/0', $defs: { ...Object.fromEntries(links), 5000: text } });

  expect(types).toMatch(/Order4999 = Order5000\[]; export type Order5000 = string;$/);
});
