// The simulator takes over its process's clock, so each run has a process of its own.
import { execFile } from 'node:child_process';
import { expect, test } from 'vitest';
import { guards, noticedBy } from '../drill/sabotage.js';
import { briefRun } from './support/dev.js';

function simulate(flags: string): Promise<{ status: number | null; output: string }> {
  return new Promise((resolve) => {
    const args = [...briefRun, 'node_modules/.bin/jiti', 'drill/main.ts', 'simulate', ...flags.split(' ')];
    const child = execFile(process.execPath, args, { maxBuffer: 2 ** 26 }, (_, stdout, stderr) =>
      resolve({ status: child.exitCode, output: stdout + stderr }),
    );
  });
}

const digestsIn = (output: string) =>
  [...output.matchAll(/^seed \d+ \w+, digest (\w+)$/gm)].map(([, digest]) => digest);

test('a few seeds pass, each in its own way, and one run alone does exactly as it did after the others', async () => {
  const [together, alone] = await Promise.all([simulate('--seeds 4'), simulate('--seed 4')]);

  expect(together.status, together.output).toBe(0);
  expect(together.output).toContain('4 of 4 seeds passed');
  expect(new Set(digestsIn(together.output)).size).toBe(4);
  expect(digestsIn(alone.output)).toEqual(digestsIn(together.output).slice(3));
  expect(alone.output).toMatch(/FAULT: .*processor-\d+ commits/s);
});

test.concurrent.each(guards)('without the guard "%s", some seed fails', async (guard) => {
  const { status, output } = await simulate(`--seeds 200 --without ${guard}`);

  expect(output).toContain(`\n  ${noticedBy[guard]}: case `);
  expect(output).toMatch(new RegExp(`To replay: npm run drill -- simulate --seed \\d+ --without ${guard}`));
  expect(status).toBe(1);
});

test.each([
  ['--seeds many', '"many" is no whole number'],
  ['--without brakes', 'There is no guard "brakes".'],
  ['--seed 1 --from 2', '--seed replays one seed'],
])('"%s" is refused', async (flags, cause) => {
  const { status, output } = await simulate(flags);

  expect(output).toContain(cause);
  expect(status).toBe(2);
});
