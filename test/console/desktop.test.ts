import { readdirSync, readFileSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import { validateAll, validateAllZeebe } from '@bpmn-io/element-templates-validator';
import { expect, test } from 'vitest';

const read = (file: string) => JSON.parse(readFileSync(`modeller/${file}`, 'utf8'));
const descriptor = read('caseline-moddle.json');
const attributes = descriptor.types
  .filter((type) => type.extends)
  .flatMap(({ properties }) => properties.map(({ name }) => `caseline:${name}`));

test('the descriptor has every caseline: attribute that the engine reads', () => {
  const sources = readdirSync('engine', { recursive: true }).filter((file) => file.endsWith('.ts'));
  const named = sources.flatMap((file) =>
    [...readFileSync(`engine/${file}`, 'utf8').matchAll(/'@(caseline:\w+)'/g)].map(([, name]) => name),
  );
  expect(named.length).toBeGreaterThan(10);
  expect(attributes).toEqual(expect.arrayContaining(named));
});

test.each([
  ['camunda-7-templates.json', validateAll],
  ['camunda-8-templates.json', validateAllZeebe],
])("%s passes Camunda's validator, and edits every attribute", (file, validate) => {
  const templates = read(file);
  expect(validate(templates).results.flatMap(({ errors }) => errors ?? [])).toEqual([]);
  const edited = templates.flatMap(({ properties }) => properties.map(({ binding }) => binding.name));
  expect(new Set(edited)).toEqual(new Set(attributes));
});

test('the plug-in registers the descriptor', () => {
  const window = {};
  runInNewContext(readFileSync('dist/modeller-plugin/client.js', 'utf8'), { window });
  expect(window.plugins).toEqual([{ type: 'bpmn.modeler.moddleExtension', plugin: descriptor }]);
});
