import { randomInt } from 'node:crypto';
import { Command, InvalidArgumentError, Option } from 'commander';
import { fuzz, seedsFrom } from './fuzz.js';
import { targets } from './targets.js';

function wholeNumber(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number from 1 to 999999999.');
}

const options = new Command('npm run drill -- fuzz')
  .addOption(new Option('--target <names...>', 'by default all').choices(Object.keys(targets)))
  .option('--seconds <number>', 'for each target', wholeNumber, 60)
  .option('--inputs <number>', 'stop each target after this many', wholeNumber, 999_999_999)
  .option('--seed <number>', 'that of the first input', wholeNumber, randomInt(1, 900_000_000))
  .parse()
  .opts<{ target?: string[]; seconds: number; inputs: number; seed: number }>();

const counted = (count: number): string => count.toLocaleString('en-US');

console.log(`Seeds from ${options.seed}. To repeat one input: --target NAME --seed SEED --inputs 1`);
for (const [name, load] of Object.entries(targets)) {
  if (options.target && !options.target.includes(name)) continue;
  const target = await load();
  const seeds = seedsFrom(options.seed, options.inputs, Date.now() + options.seconds * 1000);
  const { inputs, outcomes, faults, slowest } = await fuzz(name, target, seeds);
  const shares = Object.entries(outcomes).map(([outcome, count]) => `${counted(count)} ${outcome}`);
  console.log(
    `${faults.length > 0 ? 'FAILED' : 'ok    '} ${name}: ${counted(inputs)} inputs (${shares.join(', ')}). ` +
      `The slowest took ${slowest.cpuMs} ms, seed ${slowest.seed}.`,
  );
  for (const { seed, message } of faults) console.log(`       Seed ${seed}: ${message}`);
  if (faults.length > 0) process.exitCode = 1;
}
