// Snappy and LZ4 both say "these bytes" or "those again". The JavaScript libraries for them trust every length: a few
// damaged bytes make them loop for ever, and they fill what is missing with zeros.
import { ByteReader } from './byte-reader.js';

class Output {
  #bytes = Buffer.alloc(16 * 1024);
  length = 0;

  constructor(readonly mostBytes: number) {}

  get bytes(): Buffer {
    return this.#bytes.subarray(0, this.length);
  }

  literal(input: ByteReader, length: number): void {
    this.#append(input.bytes, input.skip(length), length);
  }

  repeat(distance: number, length: number): void {
    if (distance === 0 || distance > this.length) throw new RangeError('it repeats bytes that it never had');
    this.#append(undefined, this.length - distance, length);
  }

  /** Byte by byte, since most pieces are short, and a repeat may overlap itself. */
  #append(source: Buffer | undefined, start: number, length: number): void {
    const end = this.length + length;
    if (end > this.mostBytes) throw new RangeError('it is too large');
    if (end > this.#bytes.length) this.#bytes = Buffer.concat([this.#bytes], Math.min(2 * end, this.mostBytes));
    const [from, to] = [source ?? this.#bytes, this.#bytes];
    for (let read = start, write = this.length; write < end; ) to[write++] = from[read++] as number;
    this.length = end;
  }
}

/** Java cuts a batch into blocks, each after its length, behind this mark and two versions. librdkafka sends one block. */
const javaSnappy = { mark: Buffer.from('\x82SNAPPY\0', 'latin1'), headerBytes: 16 };

export function unpackSnappy(packed: Buffer, mostBytes: number): Buffer {
  const [input, output] = [new ByteReader(packed), new Output(mostBytes)];
  if (packed.subarray(0, javaSnappy.mark.length).equals(javaSnappy.mark)) {
    input.skip(javaSnappy.headerBytes);
    while (!input.isAtEnd) snappyBlock(new ByteReader(input.take(input.take(4).readUInt32BE())), output);
  } else snappyBlock(input, output);
  return output.bytes;
}

function snappyBlock(input: ByteReader, output: Output): void {
  const end = output.length + input.varint();
  while (!input.isAtEnd) {
    const tag = input.byte();
    const [kind, size] = [tag & 3, tag >> 2];
    if (kind === 0) output.literal(input, 1 + (size < 60 ? size : input.littleEndian(size - 59)));
    else if (kind === 1) output.repeat(((size >> 3) << 8) + input.byte(), 4 + (size & 7));
    else output.repeat(input.littleEndian(kind === 2 ? 2 : 4), 1 + size);
  }
  if (output.length !== end) throw new RangeError('a snappy block is not as long as it says');
}

const lz4 = { mark: 0x184d2204, blockSums: 0x10, contentSize: 0x08, contentSum: 0x04, isStored: 2 ** 31 };

/** Its checksums are passed over: the broker has checked that of the whole batch. */
export function unpackLz4(packed: Buffer, mostBytes: number): Buffer {
  const [input, output] = [new ByteReader(packed), new Output(mostBytes)];
  do {
    if (input.littleEndian(4) !== lz4.mark) throw new RangeError('it is no lz4 frame');
    const flags = input.byte();
    input.skip(flags & lz4.contentSize ? 10 : 2);
    for (let size = input.littleEndian(4); size !== 0; size = input.littleEndian(4)) {
      if (size >= lz4.isStored) output.literal(input, size - lz4.isStored);
      else lz4Block(new ByteReader(input.take(size)), output);
      if (flags & lz4.blockSums) input.skip(4);
    }
    if (flags & lz4.contentSum) input.skip(4);
  } while (!input.isAtEnd);
  return output.bytes;
}

function lz4Block(input: ByteReader, output: Output): void {
  for (;;) {
    const token = input.byte();
    output.literal(input, lz4Length(input, token >> 4));
    if (input.isAtEnd) return;
    output.repeat(input.littleEndian(2), 4 + lz4Length(input, token & 15));
  }
}

/** 15 and then each 255 say that another byte is to be added. */
function lz4Length(input: ByteReader, nibble: number): number {
  let length = nibble;
  for (let byte = nibble === 15 ? 255 : 0; byte === 255; length += byte) byte = input.byte();
  return length;
}
