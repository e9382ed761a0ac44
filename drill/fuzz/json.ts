import type { Json } from '../../engine/index.js';
import { Codec, type RegisteredSchema } from '../../schemas/codec.js';
import type { Dice } from '../../test/engine/random/dice.js';
import { mutateBytes, several, wordsOf } from './mutate.js';
import { demand, demandNamed, demandSame } from './oracles.js';

/** A codec whose registry has these schemas, under the ids from 0. */
export const codecWith = (...schemas: RegisteredSchema[]): Promise<Codec> =>
  Codec.open({ register: async () => {}, idOf: async () => undefined, schemaOf: async (id) => schemas[id] }, []);

export const awkwardKeys = ['', '__proto__', 'constructor', 'toString', 'valueOf', 'toJSON', 'length', '0', '\0'];
const texts = [
  '',
  'a',
  'é😀',
  '"',
  '\\',
  '\\"',
  '\0',
  '\ud800',
  '12345678901234567890',
  '" 12345678901234567890',
  '{',
  '[1]',
];
const scalars: Json[] = [
  null,
  true,
  false,
  0,
  -1,
  0.5,
  1e21,
  1e-7,
  0.1234567890123456,
  Number.MAX_SAFE_INTEGER,
  ...texts,
];

export const jsonWords = wordsOf(
  '{ } [ ] " \\ \\" : , {"a": - . e 1e999 0 9007199254740993 \\u0000 \\ud800 null \ufeff',
);

export function randomJson(dice: Dice, depth: number, keys = ['a', 'b', 'payload', 'schema', ...awkwardKeys]): Json {
  if (depth <= 0 || dice.oneIn(3)) return dice.pick(scalars);
  const parts = several(dice, 4, () => randomJson(dice, depth - 1, keys));
  return dice.oneIn(2) ? parts : Object.fromEntries(parts.map((part) => [dice.pick(keys), part]));
}

const codec = await codecWith();

export async function fuzzJson(dice: Dice): Promise<string> {
  const [before, after] = [randomJson(dice, 4), randomJson(dice, 2)];
  const long = BigInt(dice.pick([1, -1])) * (2n ** BigInt(dice.pick([52, 53, 63])) + BigInt(dice.below(5) - 2));
  const sound = Buffer.from(`[${JSON.stringify(before, null, dice.below(2))},${long}, ${JSON.stringify(after)}]`);
  if (dice.oneIn(3)) {
    const exact = Number.isSafeInteger(Number(long)) ? Number(long) : `${long}`;
    demandSame(await codec.decodeAsJson(sound), { record: [before, exact, after] }, 'A value has changed on its way.');
    return 'round trips';
  }
  const damaged = mutateBytes(dice, sound, jsonWords);
  const decoded = await codec.decodeAsJson(damaged);
  demand('record' in decoded === isJson(damaged), 'It and JSON.parse disagree on what is JSON.', `${damaged}`, decoded);
  if ('record' in decoded) return 'read';
  demandNamed(decoded.fault);
  return 'refused';
}

function isJson(bytes: Buffer): boolean {
  try {
    JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
    return true;
  } catch {
    return false;
  }
}
