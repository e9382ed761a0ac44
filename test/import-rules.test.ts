import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from './support/folders.js';

const mayImport = {
  engine: [],
  schemas: [],
  store: ['engine', 'schemas'],
  streams: ['store', 'engine', 'schemas'],
  connectors: ['store', 'schemas'],
  api: ['store', 'engine', 'schemas'],
  sdk: ['engine'],
  console: [],
  cli: ['engine', 'schemas', 'store', 'streams', 'connectors', 'api', 'sdk', 'console'],
};

test('the linter refuses exactly the imports that the architecture forbids', () => {
  const folders = Object.keys(mayImport);
  const imports = folders.flatMap((from) =>
    [...folders, 'kafkajs'].filter((to) => to !== from).map((to) => ({ from, to, file: `${from}/uses-${to}.ts` })),
  );
  const source = (to: string) => `export { thing } from '${to === 'kafkajs' ? to : `../${to}/thing.js`}';\n`;
  const project = temporaryFolder({
    'biome.json': JSON.stringify({ ...JSON.parse(readFileSync('biome.json', 'utf8')), vcs: { enabled: false } }),
    'streams/kafka/uses-kafkajs.ts': source('kafkajs'),
    ...Object.fromEntries(imports.map(({ file, to }) => [file, source(to)])),
  });

  const { stdout } = spawnSync(resolve('node_modules/.bin/biome'), ['lint', '--reporter=github'], { cwd: project });

  const refused = [...`${stdout}`.matchAll(/noRestrictedImports,file=(?:[^,]*\/)?(\w+\/uses-\w+\.ts)/g)].map(
    ([, file]) => file,
  );
  const forbidden = imports.filter(({ from, to }) => !mayImport[from].includes(to)).map(({ file }) => file);
  expect(refused.sort()).toEqual(forbidden.sort());
});
