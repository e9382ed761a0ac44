export const counted = (count: number, noun = ''): string =>
  `${count.toLocaleString('en')} ${noun && (count === 1 ? noun : `${noun}s`)}`.trim();

/** A name from a model, such as `floorArea`, as a person would write it. */
export const inWords = (name: string): string =>
  name
    .replace(/(?<=\p{Ll})\p{Lu}(?=\p{Ll})/gu, (letter) => ` ${letter.toLowerCase()}`)
    .replace(/^\p{Ll}/u, (letter) => letter.toUpperCase());
