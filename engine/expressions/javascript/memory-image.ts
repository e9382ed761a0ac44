/** A run of zeros this long is the unused stack or the unused heap. Nothing reads either before writing it. */
const UNUSED_WORDS = 256 * 1024;

/** The parts of a WebAssembly memory that are in use. */
export class MemoryImage {
  readonly #words: Uint32Array;
  readonly #parts: { start: number; words: Uint32Array }[] = [];

  constructor(buffer: ArrayBuffer) {
    const words = new Uint32Array(buffer);
    this.#words = words;
    let [start, end] = [0, 0];
    // Zeros next to data may be data too, so each part takes some along.
    const keep = () => this.#parts.push({ start, words: words.slice(start, end + UNUSED_WORDS / 4) });
    for (let index = 0; index < words.length; index++) {
      if (words[index] === 0) continue;
      if (index - end > UNUSED_WORDS) {
        keep();
        start = index - UNUSED_WORDS / 4;
      }
      end = index + 1;
    }
    keep();
  }

  restore(): void {
    for (const { start, words } of this.#parts) this.#words.set(words, start);
  }
}
