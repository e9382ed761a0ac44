import avro from 'avsc';
import { inWireFormat } from '../../schemas/codec.js';
import type { Dice } from '../../test/engine/random/dice.js';
import { codecWith } from './json.js';
import { mutateBytes, randomBytes, several } from './mutate.js';
import { demandJson, demandNamed, demandSame } from './oracles.js';

/** A schema, and a maker of its values: as avsc takes one, and as docs/upstream-teams.md says that it is read. */
interface Shape {
  schema: unknown;
  /** What a union calls it. */
  branch: string;
  value(): [written: unknown, read: unknown];
}

const mostSize = 64 * 2 ** 20;

function randomShape(dice: Dice, depth: number, name: string): Shape {
  const shape = (branch: string, schema: unknown, value: Shape['value']): Shape => ({ branch, schema, value });
  const oneOf = (type: string, values: unknown[], read = (value: unknown) => value, schema: unknown = type) =>
    shape(type, schema, (value = dice.pick(values)) => [value, read(value)]);
  const inner = (index = 0) => randomShape(dice, dice.below(depth), `${name}_${index}`);
  const base64 = (bytes: unknown) => (bytes as Buffer).toString('base64');
  // A name takes no byte in a value, however long it is.
  const word = dice.oneIn(10) ? 'W'.repeat(2000) : 'w';

  const leaves = [
    () => oneOf('null', [null]),
    () => oneOf('boolean', [true, false]),
    () => oneOf('int', [0, -1, 64, 2 ** 31 - 1, -(2 ** 31)]),
    () => oneOf('long', [0, -65, 2 ** 40, 2 ** 52 - 1, 1 - 2 ** 52]),
    () => oneOf('float', [0.5, -3]),
    () =>
      oneOf('double', [0.1, 1e300, Number.NaN, -1 / 0], (number) => (Number.isFinite(number) ? number : `${number}`)),
    () => oneOf('string', ['', 'é😀', '\0', 'x'.repeat(70)]),
    () => oneOf('bytes', [randomBytes(dice, 70)], base64),
    () => oneOf(name, [Buffer.from('abc')], base64, { type: 'fixed', name, size: 3 }),
    () => oneOf(name, ['A', word], undefined, { type: 'enum', name, symbols: ['A', word] }),
    () =>
      shape('bytes', { type: 'bytes', logicalType: 'decimal', precision: 9, scale: 2 }, () => {
        const [cents, bytes] = [dice.below(2 ** 16) - 2 ** 15, Buffer.alloc(2)];
        bytes.writeInt16BE(cents);
        return [bytes, (cents / 100).toFixed(2)];
      }),
  ];
  const both = (
    pairs: ReturnType<Shape['value']>[],
    join: (values: unknown[]) => unknown,
  ): ReturnType<Shape['value']> => [join(pairs.map(([written]) => written)), join(pairs.map(([, read]) => read))];
  const keyed = (values: unknown[]) => Object.fromEntries(values.map((value, index) => [`${word}${index}`, value]));

  const composites = [
    (items = inner()) =>
      shape('array', { type: 'array', items: items.schema }, () =>
        both(
          several(dice, 3, () => items.value()),
          (all) => all,
        ),
      ),
    (values = inner()) =>
      shape('map', { type: 'map', values: values.schema }, () =>
        both(
          several(dice, 3, () => values.value()),
          keyed,
        ),
      ),
    (parts = several(dice, 4, inner)) => {
      const fields = parts.map(({ schema }, index) => ({ name: `${word}${index}`, type: schema }));
      return shape(name, { type: 'record', name, fields }, () =>
        both(
          parts.map((part) => part.value()),
          keyed,
        ),
      );
    },
    (some = inner()) =>
      some.branch === 'null' || some.branch === 'union'
        ? some
        : shape('union', ['null', some.schema], () => {
            const [written, read] = some.value();
            return dice.oneIn(3) ? [null, null] : [{ [some.branch]: written }, read];
          }),
    // It holds itself, so each byte of a damaged value can be one more level.
    () =>
      shape(name, { type: 'record', name, fields: [{ name: 'next', type: ['null', name] }] }, () => [
        { next: { [name]: { next: null } } },
        { next: { next: null } },
      ]),
  ];
  return dice.pick<() => Shape>(depth > 0 ? composites : leaves)();
}

export async function fuzzAvro(dice: Dice): Promise<string> {
  const { schema, value } = randomShape(dice, dice.below(5), 'T');
  const text = JSON.stringify(schema);
  const [written, read] = value();
  const sound = avro.Type.forSchema(JSON.parse(text), { wrapUnions: true }).toBuffer(written);
  const codec = await codecWith({ language: 'AVRO', texts: [text] });
  if (dice.oneIn(4)) {
    demandSame(
      await codec.decodeAsJson(inWireFormat(0, sound)),
      { record: read },
      'What avsc wrote is read otherwise.',
    );
    return 'round trips';
  }
  const decoded = await codec.decodeAsJson(inWireFormat(0, mutateBytes(dice, sound)));
  if ('fault' in decoded) demandNamed(decoded.fault);
  else demandJson(decoded.record, mostSize);
  return 'fault' in decoded ? 'refused' : 'read';
}
