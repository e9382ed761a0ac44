import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import kafkajs from 'kafkajs';
import { ZSTDDecoder } from 'zstddec';
import { unpackLz4, unpackSnappy } from './lz77.js';

const zstd = new ZSTDDecoder();

/** What one batch may unpack to. A megabyte of zstd can hold gigabytes. */
export const maxBatchBytes = 64 * 1024 * 1024;

async function unpackZstd(packed: Buffer): Promise<Uint8Array> {
  await zstd.init();
  const unpacked = zstd.decode(packed, maxBatchBytes);
  // That is how this library reports any error.
  if (unpacked.length === 0) throw new RangeError('The zstd frame is too large, or damaged.');
  return unpacked;
}

const codec =
  (unpack: (packed: Buffer) => Uint8Array | Promise<Uint8Array>, pack?: (plain: Buffer) => Promise<Buffer>) => () => ({
    compress: pack && (({ buffer }: { buffer: Buffer }) => pack(buffer)),
    async decompress(packed: Buffer): Promise<Buffer> {
      const { buffer, byteOffset, byteLength } = await unpack(packed);
      return Buffer.from(buffer, byteOffset, byteLength);
    },
  });

/** kafkajs knows only gzip, and sets it no limit. The others are only ever read. */
export function registerCodecs(): void {
  const { GZIP, Snappy, LZ4, ZSTD } = kafkajs.CompressionTypes;
  Object.assign(kafkajs.CompressionCodecs, {
    [GZIP]: codec((packed) => promisify(gunzip)(packed, { maxOutputLength: maxBatchBytes }), promisify(gzip)),
    [Snappy]: codec((packed) => unpackSnappy(packed, maxBatchBytes)),
    [LZ4]: codec((packed) => unpackLz4(packed, maxBatchBytes)),
    [ZSTD]: codec(unpackZstd),
  });
}
