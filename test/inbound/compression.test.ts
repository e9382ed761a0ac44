import { createRequire } from 'node:module';
import kafkajs from 'kafkajs';
import { expect, test } from 'vitest';
import { maxBatchBytes, registerCodecs } from '../../streams/kafka/compression.js';

const require = createRequire(import.meta.url);
const mebibyte = Buffer.alloc(2 ** 20);
const repeated = (part: Buffer, times: number) => Buffer.concat(Array(times).fill(part));
const hex = (digits: string) => Buffer.from(digits, 'hex');

/** Each packs so many MiB of zeros, by repeating what holds one. */
const packers = {
  GZIP: (count: number) => repeated(require('node:zlib').gzipSync(mebibyte), count),
  Snappy(count: number) {
    const block = require('snappyjs').compress(mebibyte);
    const length = hex(block.length.toString(16).padStart(8, '0'));
    return Buffer.concat([hex('82534e41505059000000000100000001'), repeated(Buffer.concat([length, block]), count)]);
  },
  LZ4(count: number) {
    const frame = Buffer.from(require('lz4js').compress(mebibyte));
    // The header now says that a block holds 1 MiB.
    return Buffer.concat([hex('04224d18606051'), repeated(frame.subarray(7, -4), count), hex('00000000')]);
  },
  // Blocks that say "128 KiB of this byte", and an empty last one.
  ZSTD: (count: number) => Buffer.concat([hex('28b52ffd0058'), repeated(hex('02001000'), 8 * count), hex('010000')]),
};

registerCodecs();

test.each(Object.entries(packers))('%s is unpacked only up to the limit', async (name, pack) => {
  const { decompress } = kafkajs.CompressionCodecs[kafkajs.CompressionTypes[name]]();

  await expect(decompress(pack(maxBatchBytes / mebibyte.length + 1))).rejects.toThrow(/large|big/);
  expect((await decompress(pack(2))).equals(repeated(mebibyte, 2))).toBe(true);
});

const unpack = (name: string, packed: Buffer) =>
  kafkajs.CompressionCodecs[kafkajs.CompressionTypes[name]]().decompress(packed);

test.each([
  ['Snappy', 'a length that would lead backwards', '05fcfaffffff', /ends too early/],
  ['Snappy', 'a block that was cut off', 'b90300071501', /not as long as it says/],
  ['Snappy', 'a repeat from before the start', '0500071509', /never had/],
  ['LZ4', 'a block that says it has 2 GiB', '04224d186840010000000000000000ffffffff', /ends too early/],
  ['LZ4', 'a frame that was cut off', '04224d18604082050000806162', /ends too early/],
  ['LZ4', 'a repeat from before the start', '04224d18604082040000001061090000000000', /never had/],
])('%s refuses %s', async (name, _, digits, fault) => {
  await expect(unpack(name, hex(digits))).rejects.toThrow(fault);
});

test('LZ4 reads a frame with a checksum after each block, as `lz4 -BX` writes it', async () => {
  const frame = hex('04224d187440bd130000009f636173656c696e6520090030506c696e6520b3b7fa8a0000000018855b4a');

  expect(`${await unpack('LZ4', frame)}`).toBe('caseline '.repeat(9));
});
