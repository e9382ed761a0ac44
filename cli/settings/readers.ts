import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { isSafeToAsk } from '../../api/tokens/addresses.js';
import { averageMs, type Duration, parseRetention } from '../../engine/time/duration.js';
import { Role } from '../../store/rights/callers.js';

/** Turns a variable's text into its value, or throws the rest of the sentence "NAME must …". It never quotes a secret. */
export type Reader<Value> = (text: string) => Value;

export const text: Reader<string> = (value) => value;

export const integer =
  (least: number, most = 2 ** 31 - 1): Reader<number> =>
  (value) => {
    if (/^-?\d+$/.test(value) && Number(value) >= least && Number(value) <= most) return Number(value);
    throw new Error(`be a whole number from ${least} to ${most}, not "${value}"`);
  };

export const oneOf =
  <const Choice extends string>(...choices: Choice[]): Reader<Choice> =>
  (value) => {
    if (choices.includes(value as Choice)) return value as Choice;
    throw new Error(`be one of ${choices.join(', ')}, not "${value}"`);
  };

export const flag: Reader<boolean> = (value) => oneOf('true', 'false')(value) === 'true';

export const matching =
  (pattern: RegExp, description: string): Reader<string> =>
  (value) => {
    if (pattern.test(value)) return value;
    throw new Error(`be ${description}`);
  };

export const retention: Reader<Duration> = (value) => {
  const period = parseRetention(value);
  if (period) return period;
  throw new Error(`be a number of days or an ISO 8601 period such as P7Y, not "${value}"`);
};

/** Written like a case's retention. Months and years count with their average length. */
export const periodMs: Reader<number> = (value) => {
  const ms = Math.round(averageMs(retention(value)));
  if (ms >= 1000) return ms;
  throw new Error(`be at least a second, not "${value}": nothing can be kept for no time`);
};

export const periodMsOrForever: Reader<number> = (value) =>
  value === 'forever' ? Number.POSITIVE_INFINITY : periodMs(value);

const url =
  (protocols: string[], example: string): Reader<URL> =>
  (value) => {
    const parsed = URL.parse(value);
    if (parsed?.hostname && protocols.includes(parsed.protocol)) return parsed;
    throw new Error(`be a URL such as ${example}, with special characters in a password percent-encoded`);
  };

export const postgresUrl = url(['postgres:', 'postgresql:'], 'postgres://user:password@host:5432/database');

export const httpUrl: Reader<string> = (value) =>
  url(['http:', 'https:'], 'http://host:8081')(value).href.replace(/\/+$/, '');

/** For an address that messages quote. */
export const httpUrlWithoutPassword: Reader<string> = (value) => {
  const href = httpUrl(value);
  if (new URL(href).username || new URL(href).password)
    throw new Error('hold no user or password, which have settings of their own');
  return href;
};

export const hostsAndPorts: Reader<string[]> = (value) =>
  value.split(',').map((each) => matching(/^[\w.-]+:\d+$/, 'a list such as kafka-1:9092,kafka-2:9092')(each.trim()));

export const addressRange: Reader<string> = (value) => {
  const [, address = '', bits = '1'] = /^([\da-f.:]+)(?:\/([1-9]\d*))?$/i.exec(value) ?? [];
  const version = isIP(address);
  if (version > 0 && Number(bits) <= (version === 4 ? 32 : 128)) return value;
  throw new Error(`be a list of IP addresses or ranges such as 10.0.0.0/8, not "${value}"`);
};

/** Separated by commas. */
export const listOf =
  <Value>(read: Reader<Value>): Reader<Value[]> =>
  (value) => {
    const items = value.split(',').map((each) => each.trim());
    if (items.includes('')) throw new Error('be a list with one comma between each two items, and none at its ends');
    return [...new Set(items)].map(read);
  };

/** Kept as it is written, since a token's issuer must match to the letter. */
export const issuerUrl: Reader<string> = (value) => {
  const parsed = URL.parse(value);
  if (parsed && isSafeToAsk(parsed) && !/[?#]/.test(value) && !parsed.username && !parsed.password) return value;
  throw new Error('be an https address with no query or password. Plain http is only for localhost and 127.0.0.1');
};

/** The provider's name may itself hold "=", as a directory's does. */
export const roleGrant: Reader<[string, Role]> = (value) => {
  const [, name, role] = /^(.*\S)\s*=\s*(\S+)$/.exec(value) ?? [];
  if (name && Role.enum.includes(role as Role)) return [name, role as Role];
  throw new Error(`be a list of name=role, with roles from ${Role.enum.join(', ')}, and not "${value}"`);
};

export const fileContents: Reader<string> = (path) => {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    throw new Error(`name a readable file (${(error as Error).message})`);
  }
};
