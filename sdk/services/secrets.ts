import type { GivenCredentials } from './service.types.js';

/** A shorter one would turn up in ordinary data. */
export const shortestSecret = 8;

export const secretOf = (given: GivenCredentials): string => ('token' in given ? given.token : given.password);

export const basicOf = ({ username, password }: { username: string; password: string }): string =>
  Buffer.from(`${username}:${password}`).toString('base64');

/** Finds secrets in text, also as HTTP clients and their errors write them: in base64, in a URL or in JSON. */
export class Secrets {
  readonly #pattern?: RegExp;

  constructor(credentials: Iterable<GivenCredentials>) {
    const forms = [...credentials].flatMap((given) => [
      secretOf(given),
      ...('token' in given ? [] : [basicOf(given)]),
      ...inBase64(secretOf(given)),
    ]);
    // Longest first, since one secret may begin with another.
    const patterns = [...new Set(forms)].sort((one, other) => other.length - one.length).map(howeverEscaped);
    if (patterns.length > 0) this.#pattern = new RegExp(patterns.join('|'), 'g');
  }

  areIn(text: string): boolean {
    return this.#pattern !== undefined && text.search(this.#pattern) >= 0;
  }

  mask(text: string): string {
    return this.#pattern ? text.replace(this.#pattern, '[secret]') : text;
  }
}

/** What follows from the secret alone, at each of the three places where it can begin inside longer base64. */
function inBase64(secret: string): string[] {
  return [0, 1, 2].flatMap((offset) => {
    const bytes = Buffer.concat([Buffer.alloc(offset), Buffer.from(secret)]);
    const [from, to] = [Math.ceil((offset * 4) / 3), Math.floor((bytes.length * 4) / 3)];
    return [bytes.toString('base64').slice(from, to), bytes.toString('base64url').slice(from, to)];
  });
}

/** Encoders disagree on which characters to escape, so each one may be written in any way. */
const howeverEscaped = (text: string): string => text.replace(/[^A-Za-z0-9]/gu, spellingsOf);

function spellingsOf(character: string): string {
  const hex = (code: number, digits: number): string => code.toString(16).padStart(digits, '0');
  const inAnyCase = (digits: string): string => digits.replace(/[a-f]/g, (each) => `[${each}${each.toUpperCase()}]`);
  const units = character.split('').map((unit) => hex(unit.charCodeAt(0), 4));
  const spellings = [
    // JSON inside JSON has three backslashes before a quote.
    `\\\\{0,3}${units.map((unit) => `\\u${unit}`).join('')}`,
    units.map((unit) => `\\\\{1,2}u${inAnyCase(unit)}`).join(''),
    [...Buffer.from(character)].map((byte) => `%(?:25)?${inAnyCase(hex(byte, 2))}`).join(''),
    ...(character === ' ' ? ['\\+'] : []),
  ];
  return `(?:${spellings.join('|')})`;
}
