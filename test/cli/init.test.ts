import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folders.js';

test('in a folder that has a package, it adds what is lacking and keeps the rest', async () => {
  const own = {
    name: 'mine',
    scripts: { dev: 'vite', test: 'echo "Error: no test specified" && exit 1' },
    dependencies: { caseline: 'file:../caseline.tgz', typescript: '5.9.0' },
  };
  const folder = temporaryFolder({
    'package.json': `\uFEFF${JSON.stringify(own)}`,
    'README.md': 'Mine',
    '.gitignore': 'node_modules/\r\ndist',
  });
  const read = (name) => readFileSync(join(folder, name), 'utf8');

  expect(await runCli(['init', folder])).toMatchObject({ code: 0 });

  expect(JSON.parse(read('package.json'))).toEqual({
    ...own,
    scripts: { dev: 'vite', types: 'caseline types', test: expect.stringContaining('vitest') },
    devDependencies: { '@types/node': expect.any(String), vitest: expect.any(String) },
  });
  expect([read('README.md'), read('.gitignore')]).toEqual(['Mine', 'node_modules/\r\ndist\n.caseline/\n']);
});

test.each([
  ['caseline.config.js', /is a project already/],
  ['expense.test.ts', /already has expense\.test\.ts/],
  ['package.json', /package\.json cannot be read/],
])('where %s is in the way, it writes nothing', async (name, message) => {
  const folder = temporaryFolder({ [name]: 'mine' });

  expect(await runCli(['init', folder])).toMatchObject({ code: 1, output: expect.stringMatching(message) });
  expect(readdirSync(folder)).toEqual([name]);
});

test('a file is not taken for the folder', async () => {
  const file = join(temporaryFolder({ expenses: 'mine' }), 'expenses');

  expect(await runCli(['init', file])).toMatchObject({ code: 1, output: expect.stringMatching(/is a file/) });
});
