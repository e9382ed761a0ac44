import { cpSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { compile, linkedProject, runIn } from '../support/linked-project.js';
import { examplesOf } from '../support/manual.js';

function permitWith(files: Record<string, string>): string {
  const folder = linkedProject(files);
  for (const name of ['models', 'caseline.config.ts']) {
    cpSync(join('examples/permit', name), join(folder, name), { recursive: true });
  }
  return folder;
}

const forVitest = examplesOf('docs/reference/testing.md', 'ts', 'Tests in code').join('\n');

test("the manual's tests pass under Vitest", () => {
  const folder = permitWith({ 'permit.test.ts': forVitest });

  const result = runIn(folder, resolve('node_modules/.bin/vitest'), 'run');

  expect(result).toEqual({ status: 0, output: expect.stringContaining('3 passed') });
});

test('a test passes under node:test', () => {
  const folder = permitWith({
    'permit.test.js': `
      import { test } from 'node:test';
      import { testProject } from 'caseline/testing';

      test('a task with no handler stays open', async () => {
        const project = await testProject({ models: ['models'] });
        const permit = await project.start('permit', { address: '12 Quay Street' });
        await permit.complete('register-application', { reference: 'BP-1' });
        permit.expect({ open: ['check-zoning', 'calculate-fee'] });
      });`,
  });

  const result = runIn(folder, process.execPath, '--test', '--test-reporter=tap', 'permit.test.js');

  expect(result).toEqual({ status: 0, output: expect.stringContaining('# pass 1') });
});

test("the manual's tests compile, and a dossier's type reaches the expectations", () => {
  const compilerOptions = { ...JSON.parse(readFileSync('tsconfig.json', 'utf8')).compilerOptions, noEmit: true };
  const wrong = "// @ts-expect-error\n(await project.start('permit')).expect({ dossier: { fee: 'high' } });";
  const folder = permitWith({
    'permit.test.ts': `${forVitest}\n${wrong}`,
    'tsconfig.json': JSON.stringify({ compilerOptions }),
  });

  expect(compile(folder)).toEqual({ status: 0, output: '' });
});
