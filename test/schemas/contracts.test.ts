import { readdirSync, readFileSync } from 'node:fs';
import avro from 'avsc';
import { describe, expect, test } from 'vitest';
import { contracts } from '../../schemas/contracts.js';
import { avroTypes } from '../../scripts/avro-types.js';

// Every version of a schema that was ever published lies in this folder, and is never edited.
const folder = new URL('published/', import.meta.url);
const publishedVersionsOf = (name: string) =>
  readdirSync(folder)
    .filter((file) => file.startsWith(`${name}.`))
    .map((file) => JSON.parse(readFileSync(new URL(file, folder), 'utf8')));

/** Throws unless each can read what the other wrote. */
function checkCompatible(one: object, other: object) {
  const [a, b] = [one, other].map((schema) => avro.Type.forSchema(schema));
  a.createResolver(b);
  b.createResolver(a);
}

describe.each(Object.entries(contracts))('the %s schema', (name, { text }) => {
  const current = JSON.parse(text);

  test('reads, and can be read by, every published version', () => {
    for (const published of publishedVersionsOf(name)) expect(() => checkCompatible(current, published)).not.toThrow();
  });

  test('is among the published versions, so that the next change is checked against it', () => {
    expect(publishedVersionsOf(name)).toContainEqual(current);
  });
});

test.each([
  ['a new field without a default', (fields) => [...fields, { name: 'extra', type: 'string' }]],
  ['a field that is gone', (fields) => fields.slice(1)],
  ['another type', ([first, ...rest]) => [{ ...first, type: 'long' }, ...rest]],
])('the check refuses %s', (_, change) => {
  const schema = JSON.parse(contracts.task.text);

  expect(() => checkCompatible({ ...schema, fields: change(schema.fields) }, schema)).toThrow();
});

test('the generated types are current: run "npm run generate"', () => {
  expect(readFileSync('schemas/records.generated.ts', 'utf8')).toBe(avroTypes());
});
