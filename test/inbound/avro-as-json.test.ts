import avro from 'avsc';
import { expect, test } from 'vitest';
import { avroAsJson } from '../../schemas/avro-as-json.js';

const read = (schema, hex: string) => avroAsJson([schema])(Buffer.from(hex, 'hex'));

test('reads what avsc writes', () => {
  const field = (name: string, type) => ({ name, type });
  const schema = {
    type: 'record',
    name: 'Node',
    namespace: 'shop',
    fields: [
      ...['null', 'boolean', 'int', 'long', 'double', 'string'].map((type) => field(type, type)),
      field('colour', { type: 'enum', name: 'paint.Colour', symbols: ['red', 'green'] }),
      field('colours', { type: 'array', items: 'paint.Colour' }),
      field('times', { type: 'map', values: { type: 'long', logicalType: 'timestamp-millis' } }),
      field('next', ['null', 'string', 'Node']),
    ],
  };
  const type = avro.Type.forSchema(schema);
  const reader = avroAsJson([schema]);

  for (const bytes of Array.from({ length: 300 }, () => type.toBuffer(type.random()))) {
    expect(reader(bytes)).toEqual(type.fromBuffer(bytes));
  }
});

const decimal = { type: 'bytes', logicalType: 'decimal', precision: 9, scale: 2 };

test.each([
  ['the largest long', 'long', 'feffffffffffffffff01', '9223372036854775807'],
  ['the smallest long', 'long', 'ffffffffffffffffff01', '-9223372036854775808'],
  ['a union of numbers', ['int', 'long'], '0254', 42],
  ['a decimal', decimal, '0404d2', '12.34'],
  ['a small negative decimal', decimal, '02fb', '-0.05'],
  ['a fixed decimal', { ...decimal, type: 'fixed', name: 'Price', size: 2, scale: 0 }, '0100', '256'],
  ['bytes', 'bytes', '04fffe', '//4='],
  ['a float', 'float', '0000c03f', 1.5],
  ['not a number', 'double', '000000000000f87f', 'NaN'],
  ['a block with its size', { type: 'array', items: 'int' }, '0304020400', [1, 2]],
])('%s has an exact form', (_, schema, hex, value) => {
  expect(read(schema, hex)).toEqual(value);
});

test.each([
  [
    'a huge count of things that take no bytes',
    { type: 'array', items: 'null' },
    'feffffffffff01',
    /more than 1000000/,
  ],
  [
    'a modest count of records with many such fields',
    {
      type: 'array',
      items: { type: 'record', name: 'R', fields: [...'abcdefghij'].map((name) => ({ name, type: 'null' })) },
    },
    'c09a0c00',
    /more than 1000000/,
  ],
  ['a count that the bytes do not hold', { type: 'array', items: 'int' }, 'c80102', /ends too early/],
  ['a negative length', 'string', '03', /ends too early/],
  ['a branch that is not there', ['null', 'int'], '04', /branch/],
  ['more than one value', 'int', '0202', /left over/],
  [
    'a record that is nothing but itself',
    { type: 'record', name: 'R', fields: [{ name: 'r', type: 'R' }] },
    '',
    /nested more than 500 levels/,
  ],
  [
    'four bytes that stand for a gigabyte of names',
    { type: 'array', items: { type: 'record', name: 'R', fields: [{ name: 'n'.repeat(10_000), type: 'null' }] } },
    'c09a0c00',
    /more than 32000000 characters/,
  ],
])('%s is refused', (_, schema, hex, fault) => {
  expect(() => read(schema, hex)).toThrow(fault);
});
