// npm run drill -- simulate [FLAG]…. docs/simulator.md has the method.
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { guards, importWithout, noticedBy } from '../sabotage.js';

const usage = `Usage: npm run drill -- simulate [--seeds COUNT] [--from SEED] [--seed SEED] [--without ${guards.join('|')}]`;

function refuse(cause: string): never {
  console.error(`${cause}\n${usage}`);
  process.exit(2);
}

function readFlags(): Partial<Record<'seeds' | 'from' | 'seed' | 'without', string>> {
  const text = { type: 'string' } as const;
  try {
    return parseArgs({ options: { seeds: text, from: text, seed: text, without: text } }).values;
  } catch (error) {
    refuse((error as Error).message);
  }
}

const wholeNumber = (text: string): number =>
  /^[1-9]\d{0,8}$/.test(text) ? Number(text) : refuse(`"${text}" is no whole number from 1 to 999999999.`);

const { seeds, from, seed, without } = readFlags();
if (seed && (seeds || from)) refuse('--seed replays one seed, and goes with neither --seeds nor --from.');
const guard = guards.find((each) => each === without);
if (without !== undefined && !guard) refuse(`There is no guard "${without}".`);
const search = {
  from: wholeNumber(seed ?? from ?? '1'),
  count: seed ? 1 : wholeNumber(seeds ?? '20'),
  printsTrace: seed !== undefined,
  stopsAt: guard && noticedBy[guard],
};

// Bundled also when no guard is cut, because it then loads and runs faster.
const path = fileURLToPath(new URL('search.ts', import.meta.url));
const { searchSeeds } = await importWithout<typeof import('./search.js')>(guard, path);
const [firstFailed] = await searchSeeds(search);
if (firstFailed !== undefined) {
  if (!seed)
    console.log(`To replay: npm run drill -- simulate --seed ${firstFailed}${guard ? ` --without ${guard}` : ''}`);
  process.exitCode = 1;
}
