import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fuzz, seedsFrom } from '../drill/fuzz/fuzz.js';
import { targets } from '../drill/fuzz/targets.js';

test.each(Object.entries(targets))('fuzzing %s finds no fault', async (name, load) => {
  const { faults, outcomes } = await fuzz(name, await load(), seedsFrom(1, 1000));

  expect(faults).toEqual([]);
  // A fuzzer whose inputs are all turned away at the door tests nothing.
  expect(outcomes.refused).toBeGreaterThan(100);
  expect(outcomes.refused).toBeLessThan(800);
  expect(readFileSync('docs/simulator.md', 'utf8')).toContain(`| \`${name}\``);
});

test('each kind of fault is named once, with a seed that repeats it', async () => {
  const target = (dice) => (dice.oneIn(10) ? JSON.parse('{') : 'read');

  const { faults } = await fuzz('broken', target, seedsFrom(1, 200));

  expect(faults).toEqual([{ seed: expect.any(Number), message: expect.stringContaining('SyntaxError') }]);
  expect((await fuzz('broken', target, [faults[0].seed])).faults).toEqual(faults);
});

test('an input that hangs ends the process, and is named', () => {
  const script = `
    const { startWatchdog } = await (await import('jiti')).createJiti(import.meta.url).import('./drill/fuzz/watchdog.ts');
    startWatchdog('spin', 200).begin(7);
    for (;;);`;

  const { signal, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', script], { encoding: 'utf8' });

  expect({ signal, stderr }).toEqual({ signal: 'SIGKILL', stderr: 'FAILED spin: seed 7 has run for 200 ms.\n' });
});
