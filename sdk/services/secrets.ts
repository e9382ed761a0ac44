import type { GivenCredentials, OAuthClient } from './service.types.js';

/** A shorter one would turn up in ordinary data. */
export const shortestSecret = 8;

/** A call that began with an older token may still be under way. */
const tokensKept = 4;

/** A secret with more such characters is looked for only as it is: a few thousand alternatives do not compile. */
const mostEscapable = 500;

export const secretOf = (given: GivenCredentials): string =>
  'token' in given ? given.token : 'password' in given ? given.password : given.clientSecret;

export const basicOf = ({ username, password }: { username: string; password: string }): string =>
  Buffer.from(`${username}:${password}`).toString('base64');

/** OAuth has both parts encoded as in a form first. */
export const basicOfClient = ({ clientId, clientSecret }: OAuthClient): string =>
  basicOf({ username: encodeURIComponent(clientId), password: encodeURIComponent(clientSecret) });

/** Finds secrets in text, also as HTTP clients and their errors write them: in base64, in a URL or in JSON. */
export class Secrets {
  readonly #forms = new Set<string>();
  #lasting: RegExp[] = [];
  readonly #tokens = new Map<object, RegExp[]>();

  add(given: GivenCredentials): void {
    const basic = 'token' in given ? [] : ['password' in given ? basicOf(given) : basicOfClient(given)];
    for (const form of [...formsOf(secretOf(given)), ...basic]) this.#forms.add(form);
    this.#lasting = [patternOf([...this.#forms])];
  }

  /** Only a client's latest tokens are kept, or a process that runs for months would look for thousands. */
  addToken(client: object, token: string): void {
    if (token.length < shortestSecret) return;
    this.#tokens.set(client, [...(this.#tokens.get(client) ?? []), patternOf(formsOf(token))].slice(-tokensKept));
  }

  areIn(text: string): boolean {
    return this.#patterns().some((pattern) => text.search(pattern) >= 0);
  }

  mask(text: string): string {
    return this.#patterns().reduce((masked, pattern) => masked.replace(pattern, '[secret]'), text);
  }

  #patterns(): RegExp[] {
    return this.#tokens.size === 0 ? this.#lasting : [...this.#tokens.values(), this.#lasting].flat();
  }
}

const formsOf = (secret: string): string[] => [secret, ...inBase64(secret)];

/** Longest first, since one secret may begin with another. */
function patternOf(forms: string[]): RegExp {
  const distinct = [...new Set(forms)].sort((one, other) => other.length - one.length);
  return new RegExp(distinct.map(howeverEscaped).join('|'), 'g');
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
function howeverEscaped(text: string): string {
  const escapable = /[^A-Za-z0-9]/gu;
  if ((text.match(escapable)?.length ?? 0) <= mostEscapable) return text.replace(escapable, spellingsOf);
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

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
