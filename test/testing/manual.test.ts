import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { examplesOf } from '../support/manual.js';

const transcripts = examplesOf('docs/reference/testing.md', 'console');

test.each(transcripts.map((text) => [text.slice(2, text.indexOf('\n')), text.slice(text.indexOf('\n') + 1)]))(
  '%s prints what the manual shows',
  (command, shown) => {
    const script = `caseline() { node bin/caseline.js "$@"; }; ${command}`;

    expect(spawnSync('bash', ['-c', script], { encoding: 'utf8' }).stdout).toBe(shown);
  },
);

test("the manual's scenario is the example's", () => {
  expect(examplesOf('docs/reference/testing.md', 'json')).toEqual([
    readFileSync('examples/permit/scenarios/granted.json', 'utf8'),
  ]);
});
