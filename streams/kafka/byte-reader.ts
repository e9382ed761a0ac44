/** Reads forwards only, and never past the end: so a damaged length can neither loop nor make up bytes. */
export class ByteReader {
  #at = 0;

  constructor(readonly bytes: Buffer) {}

  get isAtEnd(): boolean {
    return this.#at === this.bytes.length;
  }

  /** Returns where the skipped bytes begin. */
  skip(length: number): number {
    const start = this.#at;
    if (length < 0 || length > this.bytes.length - start) throw new RangeError('it ends too early');
    this.#at += length;
    return start;
  }

  take(length: number): Buffer {
    return this.bytes.subarray(this.skip(length), this.#at);
  }

  byte(): number {
    return this.bytes[this.skip(1)] as number;
  }

  littleEndian(length: number): number {
    return this.bytes.readUIntLE(this.skip(length), length);
  }

  /** Seven bits to a byte, the lowest first. */
  varint(): number {
    for (let value = 0, weight = 1; weight < 2 ** 70; weight *= 128) {
      const byte = this.byte();
      value += (byte & 0x7f) * weight;
      if (byte < 0x80) return value;
    }
    throw new RangeError('a number has too many bytes');
  }

  zigzag(): number {
    const value = this.varint();
    return value % 2 === 0 ? value / 2 : -(value + 1) / 2;
  }
}
