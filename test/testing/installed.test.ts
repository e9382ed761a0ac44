import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../support/folders.js';
import { examplesOf } from '../support/manual.js';

/** The example project with these files, and Caseline linked into it as `npm link` does. */
function linkedProject(files: Record<string, string>): string {
  const folder = temporaryFolder({ 'package.json': '{"type":"module"}', ...files });
  for (const name of ['models', 'caseline.config.ts']) {
    cpSync(join('examples/permit', name), join(folder, name), { recursive: true });
  }
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(resolve('.'), join(folder, 'node_modules/caseline'));
  for (const name of ['vitest', '@types'])
    symlinkSync(resolve('node_modules', name), join(folder, 'node_modules', name));
  return folder;
}

function run(cwd: string, command: string, ...args: string[]) {
  const { status, stdout, stderr } = spawnSync(command, args, {
    cwd,
    encoding: 'utf8',
    env: { ...process.env, NO_COLOR: '1' },
  });
  return { status, output: stdout + stderr };
}

const forVitest = examplesOf('docs/testing.md', 'ts').join('\n');

test("the manual's tests pass under Vitest", () => {
  const folder = linkedProject({ 'permit.test.ts': forVitest });

  const result = run(folder, resolve('node_modules/.bin/vitest'), 'run');

  expect(result).toEqual({ status: 0, output: expect.stringContaining('5 passed') });
});

test("the manual's test passes under node:test", () => {
  const folder = linkedProject({ 'permit.test.js': examplesOf('docs/testing.md', 'js').join('\n') });

  const result = run(folder, process.execPath, '--test', '--test-reporter=tap', 'permit.test.js');

  expect(result).toEqual({ status: 0, output: expect.stringContaining('# pass 1') });
});

test("the manual's tests compile, and a dossier's type reaches the expectations", () => {
  const compilerOptions = { ...JSON.parse(readFileSync('tsconfig.json', 'utf8')).compilerOptions, noEmit: true };
  const wrong = "// @ts-expect-error\n(await project.start('permit')).expect({ dossier: { fee: 'high' } });";
  const folder = linkedProject({
    'permit.test.ts': `${forVitest}\n${wrong}`,
    'tsconfig.json': JSON.stringify({ compilerOptions }),
  });

  expect(run(folder, resolve('node_modules/.bin/tsc'))).toEqual({ status: 0, output: '' });
});
