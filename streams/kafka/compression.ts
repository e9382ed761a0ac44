import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import kafkajs from 'kafkajs';
import { ZSTDDecoder } from 'zstddec';

const require = createRequire(import.meta.url);
const snappy: { uncompress(block: Buffer, maxBytes: number): Uint8Array } = require('snappyjs');
const lz4: { decompressBound(frame: Buffer): number; decompress(frame: Buffer): Uint8Array } = require('lz4js');
const zstd = new ZSTDDecoder();

/** What one batch may unpack to. A megabyte of zstd can hold gigabytes. */
export const maxBatchBytes = 64 * 1024 * 1024;

/** Java cuts a batch into blocks, each after its length, behind this mark and two versions. librdkafka sends one block. */
const javaSnappy = { mark: Buffer.from('\x82SNAPPY\0', 'latin1'), headerBytes: 16 };

function unpackSnappy(packed: Buffer): Uint8Array {
  const { mark, headerBytes } = javaSnappy;
  if (!packed.subarray(0, mark.length).equals(mark)) return snappy.uncompress(packed, maxBatchBytes);
  const blocks: Uint8Array[] = [];
  for (let at = headerBytes, room = maxBatchBytes; at < packed.length; ) {
    const end = at + 4 + packed.readUInt32BE(at);
    const block = snappy.uncompress(packed.subarray(at + 4, end), room);
    blocks.push(block);
    room -= block.length;
    at = end;
  }
  return Buffer.concat(blocks);
}

function unpackLz4(packed: Buffer): Uint8Array {
  if (lz4.decompressBound(packed) > maxBatchBytes) throw new RangeError('The lz4 frame is too large.');
  return lz4.decompress(packed);
}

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
    [Snappy]: codec(unpackSnappy),
    [LZ4]: codec(unpackLz4),
    [ZSTD]: codec(unpackZstd),
  });
}
