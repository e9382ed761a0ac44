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
