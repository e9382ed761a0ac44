// Text is folded here and not in SQL, so that no extension or locale is needed and every database searches alike.

/** Letters that Unicode does not take apart into a plain one and an accent. */
const plainSpelling: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  þ: 'th',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ð: 'd',
  ħ: 'h',
  ŧ: 't',
  ŋ: 'n',
  ı: 'i',
  ς: 'σ',
};
const unplain = new RegExp(`[${Object.keys(plainSpelling).join('')}]`, 'g');

/** Accents, Hebrew and Arabic vowel points, and what is invisible. The marks of other scripts make other words. */
const ignored = /[\u0300-\u036f]|[\u0591-\u05bd]|[\u064b-\u065f]|\p{Default_Ignorable_Code_Point}/gu;

/** These are written without spaces, so each character counts as a word. */
const unspaced = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/gu;
const word = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu;
const longestWord = 64;

export const fold = (text: string): string =>
  text
    .normalize('NFKD')
    .toLowerCase()
    .replace(ignored, '')
    .replace(unplain, (letter) => plainSpelling[letter] as string)
    .normalize('NFC');

export const cut = (text: string, length: number): string =>
  text.length > length ? text.slice(0, length).replace(/\p{Surrogate}$/u, '') : text;

/** What stands between two spaces, such as "BP-2031/7": its words, and all of them as one. */
export interface Chunk {
  words: string[];
  joined: string;
}

export function chunksOf(text: string): Chunk[] {
  return fold(text)
    .replace(unspaced, ' $& ')
    .split(/\s+/)
    .flatMap((chunk) => {
      const words = chunk.match(word)?.map((each) => cut(each, longestWord));
      return words ? [{ words, joined: cut(words.join(''), longestWord) }] : [];
    });
}
