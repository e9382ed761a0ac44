import { execFile, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { loadProject } from '../cli/project.js';
import { table } from '../cli/settings/table.js';
import { preparedDataFolder, startDev } from './support/dev.js';
import { temporaryFolder } from './support/folders.js';
import { examplesOf, filesOf, pages } from './support/manual.js';

/** The blocks that call the API, or promise an output. */
const walkthroughOf = (page: string) => examplesOf(page, 'sh').filter((block) => /\bapi (GET|POST) |# →/.test(block));

test.each(pages.filter((page) => walkthroughOf(page).length > 0))('the walkthrough in %s works', async (page) => {
  const archive = { PERMIT_ARCHIVE: temporaryFolder() };
  const { clientEnv } = await startDev('examples/permit', { ...(await preparedDataFolder()), ...archive });
  const [functions] = examplesOf('docs/reference/api.md', 'sh')
    .join('')
    .match(/^caseline\(\) {.*?^}/ms);
  const script = [functions, ...walkthroughOf(page)].join('\n');

  const { stdout } = await promisify(execFile)('bash', ['-euo', 'pipefail', '-c', script], {
    env: { ...process.env, ...clientEnv, ...archive, folder: temporaryFolder(filesOf(page)) },
  });

  const promised = [...script.matchAll(/# → (.*)/g)].map(([, line]) => line);
  expect(promised).not.toEqual([]);
  expect(stdout.split('\n')).toEqual(expect.arrayContaining(promised));
});

test("the client's example works", async () => {
  const { clientEnv } = await startDev();
  const [script] = examplesOf('docs/reference/api.md', 'js');

  const { stdout } = await promisify(execFile)('node', ['--input-type=module', '-e', script], {
    env: { ...process.env, ...clientEnv },
  });

  expect(stdout.trim().split('\n')).toEqual([...script.matchAll(/\/\/ → (.*)/g)].map(([, line]) => line));
});

test('every config in the manual compiles and loads', async () => {
  const configs = pages.flatMap((page) => examplesOf(page, 'ts')).filter((block) => block.includes('defineConfig'));
  const compilerOptions = {
    ...JSON.parse(readFileSync('tsconfig.json', 'utf8')).compilerOptions,
    noEmit: true,
    typeRoots: [resolve('node_modules/@types')],
    paths: { caseline: [resolve('dist/sdk/index.d.ts')] },
  };
  const examples = ['permit', 'orders'].map((name) => readFileSync(`examples/${name}/caseline.config.ts`));
  const models = ['models/permit.bpmn', 'models/permit.schema.json'];
  const contracts = Object.entries(filesOf('docs/reference/services.md'));
  const all = [...configs, ...examples];
  const folder = temporaryFolder({
    // Rights are checked against the project's models.
    ...Object.fromEntries(
      all.flatMap((_, index) => models.map((file) => [`${index}/${file}`, readFileSync(`examples/permit/${file}`)])),
    ),
    ...Object.fromEntries(all.flatMap((_, index) => contracts.map(([file, text]) => [`${index}/${file}`, text]))),
    'package.json': '{"type":"module"}',
    'tsconfig.json': JSON.stringify({ compilerOptions }),
    ...Object.fromEntries(all.map((config, index) => [`${index}/caseline.config.ts`, config])),
  });

  const { status, stdout } = spawnSync(resolve('node_modules/.bin/tsc'), ['-p', folder], { encoding: 'utf8' });

  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
  expect(configs).not.toEqual([]);
  for (const index of all.keys()) expect((await loadProject(join(folder, `${index}`))).config).not.toEqual({});
});

test('docs/reference/settings.md has every setting with its default, and no other', () => {
  const rows = [...readFileSync('docs/reference/settings.md', 'utf8').matchAll(/^\| `CASELINE_(\w+)` *\|([^|]*)\|/gm)];
  const documented = new Map(rows.map(([, name, value]) => [name, value.trim()]));

  expect([...documented.keys()].sort()).toEqual(Object.keys(table).sort());
  for (const [name, setting] of Object.entries(table)) {
    if (setting.default === undefined) continue;
    expect(setting.read(documented.get(name).replace(/^`(.*)`$/, '$1')), name).toEqual(setting.default);
  }
});

test.each(pages)('the links in %s lead somewhere', (page) => {
  const anchorsOf = (file: string) =>
    [...readFileSync(file, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const links = [...readFileSync(page, 'utf8').matchAll(/]\((?!https:)([^)]+)/g)].map(([, link]) => link);

  const broken = links.filter((link) => {
    const [path, anchor] = link.split('#');
    const file = path ? join(dirname(page), path) : page;
    return !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
  });

  expect(broken).toEqual([]);
});

test('the files and folders that the architecture names are there', () => {
  const paths = readFileSync('docs/architecture.md', 'utf8').match(/(?<=`)[a-z]+\/[\w./-]*(\/|\.\w+)(?=`)/g);

  expect(paths.filter((path) => !existsSync(path))).toEqual([]);
});
