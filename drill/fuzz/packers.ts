// What producers send. The packing is that of libraries, with the framings that Kafka's clients put around it.
import { createRequire } from 'node:module';
import { gzipSync } from 'node:zlib';
import type { Dice } from '../../test/engine/random/dice.js';
import { several } from './mutate.js';

const require = createRequire(import.meta.url);
const snappy: { compress(plain: Buffer): Buffer } = require('snappyjs');
const lz4: {
  compressBlock(plain: Buffer, packed: Buffer, start: number, length: number, table: Uint32Array): number;
} = require('lz4js');

const hex = (digits: string): Buffer => Buffer.from(digits, 'hex');

function littleEndian(value: number, bytes = 4): Buffer {
  const buffer = Buffer.alloc(8);
  buffer.writeUInt32LE(value);
  return buffer.subarray(0, bytes);
}

function blocksOf(dice: Dice, plain: Buffer): Buffer[] {
  const cuts = [0, ...several(dice, 3, () => dice.below(plain.length + 1)).sort((one, other) => one - other)];
  return cuts.map((start, index) => plain.subarray(start, cuts[index + 1])).filter(({ length }) => length > 0);
}

function packSnappy(dice: Dice, plain: Buffer): Buffer {
  if (dice.oneIn(2)) return snappy.compress(plain);
  const blocks = blocksOf(dice, plain).map((block) => snappy.compress(block));
  const framed = blocks.flatMap((block) => [littleEndian(block.length).reverse(), block]);
  return Buffer.concat([hex('82534e41505059000000000100000001'), ...framed]);
}

/** The checksums are left blank: the broker has checked that of the whole batch. */
function packLz4(dice: Dice, plain: Buffer): Buffer {
  const [blockSums, size, contentSum] = [0x10, 0x08, 0x04].map((flag) => (dice.oneIn(3) ? flag : 0)) as [
    number,
    number,
    number,
  ];
  const blocks = blocksOf(dice, plain).flatMap((block) => {
    const packed = Buffer.alloc(2 * block.length + 16);
    const length = lz4.compressBlock(block, packed, 0, block.length, new Uint32Array(2 ** 16));
    const body =
      length > 0 ? [littleEndian(length), packed.subarray(0, length)] : [littleEndian(2 ** 31 + block.length), block];
    return [...body, Buffer.alloc(blockSums ? 4 : 0)];
  });
  const header = [hex('04224d18'), Buffer.of(0x60 | blockSums | size | contentSum, dice.pick([0x40, 0x70]))];
  const rest = [littleEndian(plain.length, size ? 8 : 0), Buffer.alloc(1), ...blocks, Buffer.alloc(contentSum ? 8 : 4)];
  return Buffer.concat([...header, ...rest]);
}

/** Stored blocks only, since no library here packs zstd. `zstdSample` has the other kind. */
function packZstd(dice: Dice, plain: Buffer): Buffer {
  const blocks = blocksOf(dice, plain).flatMap((block) => [littleEndian(block.length << 3, 3), block]);
  return Buffer.concat([hex('28b52ffd0058'), ...blocks, hex('010000')]);
}

/** From `zstd -19 --no-check`. It has Huffman and sequence tables. */
export const zstdSample = {
  plain: Buffer.from(
    Array.from({ length: 40 }, (_, index) => `{"order":${index ** 3},"paid":${index % 3 === 0}}`).join('\n'),
  ),
  packed: Buffer.from(
    'KLUv/QBorQUAQgsdFZCrDatAmRF65v8j0NLK3pnEzW5hXGtftKbDYxYmZh5q8l19r198SvVtdatKveln45qfclNR0YnndE2zpcsyS29VpcWU' +
      'fsLbXm4d6n+n1jUnq/1WVWu14e9pRtulOjUJcRgQGQ/jDEGBEEsg1BAwRsEoARQpqBFAEMzW+29QJVE9EdwwhIYR3ic/M/3Tnx1CP53NgHtX' +
      '5LHEDhbR59lWOzUFN6UVH7HonNghdvnAsoGuAg==',
    'base64',
  ),
};

/** By the number that a batch's flags give them. */
export const packers: Record<number, (dice: Dice, plain: Buffer) => Buffer> = {
  1: (dice, plain) => Buffer.concat(blocksOf(dice, plain).map((block) => gzipSync(block, { level: dice.below(10) }))),
  2: packSnappy,
  3: packLz4,
  4: packZstd,
};
