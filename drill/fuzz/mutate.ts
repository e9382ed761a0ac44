import type { Dice } from '../../test/engine/random/dice.js';

export const several = <Item>(dice: Dice, most: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: dice.below(most + 1) }, (_, index) => make(index));

export const randomBytes = (dice: Dice, most: number): Buffer =>
  Buffer.from(several(dice, most, () => dice.below(256)));

/** The edges of lengths and counts: in both byte orders, and as variable-length numbers. */
const edges = [
  ...['00', '01', '7f', '80', 'ff', '00000000', 'ffffffff', '7fffffff', 'ffffff7f', '80000000', '00000080', 'f0ffffff'],
  ...['feffffff0f', 'ffffffff0f', '80897a', 'fe887a', 'ffffff1f', 'ffffffffffffffffff01', '8080808080808080808001'],
].map((digits) => Buffer.from(digits, 'hex'));

/** Damages one to four places. `words` are pieces of the format, to be put where they do not belong. */
export function mutateBytes(dice: Dice, sound: Buffer, words: Buffer[] = edges): Buffer {
  let bytes = sound;
  for (let left = dice.pick([1, 1, 2, 4]); left > 0; left--) {
    // Headers are short, and decide the most.
    const start = dice.below(Math.min(bytes.length, dice.oneIn(3) ? 24 : bytes.length) + 1);
    const piece = bytes.subarray(start, start + 1 + dice.below(12));
    const word = dice.pick(dice.oneIn(4) ? edges : words);
    const [added, removed] = dice.pick<() => [Buffer, number]>([
      () => [Buffer.of((bytes[start] ?? 0) ^ (1 << dice.below(8))), 1],
      () => [Buffer.of(dice.below(256)), 1],
      () => [word, word.length],
      () => [word, dice.below(2)],
      () => [Buffer.alloc(0), piece.length],
      () => [Buffer.alloc(0), bytes.length],
      () => [repeated(dice, dice.oneIn(2) ? piece : word), 0],
    ])();
    bytes = Buffer.concat([bytes.subarray(0, start), added, bytes.subarray(start + removed)]);
  }
  return bytes;
}

/** Now and then often enough to find recursion without a limit, or time that grows with the square. */
function repeated(dice: Dice, piece: Buffer): Buffer {
  const times = dice.oneIn(30) ? 40_000 : dice.pick([1, 2, 3, 150]);
  return piece.length > 0 ? Buffer.alloc(piece.length * times, piece) : piece;
}

export const wordsOf = (text: string): Buffer[] => text.split(' ').map((word) => Buffer.from(word));
