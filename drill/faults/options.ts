import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';
import { UsageError } from '../../cli/usage-error.js';
import { type KindName, kinds } from './kinds.js';

export interface Options {
  cases: number;
  /** How many cases begin in a second. */
  rate: number;
  faults: number;
  seed: number;
  relay: 'debezium' | 'poller';
  kinds: KindName[];
  /** How long work may take to resume after the death of a Caseline process. */
  limitSeconds: number;
}

const flags = {
  cases: { type: 'string', default: '100000' },
  rate: { type: 'string', default: '50' },
  faults: { type: 'string', default: '50' },
  seed: { type: 'string' },
  relay: { type: 'string', default: 'debezium' },
  only: { type: 'string' },
  'resume-within': { type: 'string', default: '15' },
} as const;

export const usage =
  'Usage: npm run drill -- [--cases N] [--rate N] [--faults N] [--seed N] [--relay debezium|poller] [--only KIND,…] [--resume-within SECONDS]';

/** The servers of a borrowed stack are not ours to harm. */
export function readOptions(args: string[], isBorrowed: boolean): Options {
  const values = valuesOf(args);
  const { relay } = values;
  if (relay !== 'debezium' && relay !== 'poller') throw new UsageError('--relay must be debezium or poller.');
  const possible = (Object.keys(kinds) as KindName[]).filter(
    (name) => !(isBorrowed && kinds[name].harmsStack) && !(relay === 'poller' && kinds[name].needsDebezium),
  );
  const chosen = (values.only?.split(',') ?? possible) as KindName[];
  const stray = chosen.find((name) => !possible.includes(name));
  if (stray !== undefined) {
    const where = `with the relay ${relay}${isBorrowed ? ' on a borrowed stack' : ''}`;
    throw new UsageError(`There is no fault "${stray}" ${where}. Choose from ${possible.join(', ')}.`);
  }
  return {
    cases: wholeNumber('cases', values.cases),
    rate: wholeNumber('rate', values.rate),
    faults: wholeNumber('faults', values.faults),
    seed: values.seed === undefined ? randomInt(1, 2 ** 31) : wholeNumber('seed', values.seed),
    relay,
    kinds: chosen,
    limitSeconds: wholeNumber('resume-within', values['resume-within']),
  };
}

function valuesOf(args: string[]) {
  try {
    return parseArgs({ args, options: flags }).values;
  } catch (error) {
    throw new UsageError((error as Error).message);
  }
}

function wholeNumber(flag: string, text: string): number {
  if (!/^[1-9]\d{0,9}$/.test(text)) throw new UsageError(`--${flag} must be a whole number above 0, not "${text}".`);
  return Number(text);
}
