// The files beside this one record what programs may rely on. "npm run generate" adds to them, but only if nothing broke.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { programFor } from '../../cli/program.js';
import { table } from '../../cli/settings/table.js';
import { startEmbedded } from '../support/embedded.js';
import { temporaryFolder } from '../support/folders.js';
import { breaksBetween, operationsOf } from './api-breaks.js';
import { exportedTypes, typeBreaksBetween } from './exported-types.js';

const linesOf = (file: string) =>
  readFileSync(new URL(file, import.meta.url), 'utf8')
    .split('\n')
    .filter(Boolean);
const released = linesOf('operations.jsonl').map((line) => JSON.parse(line));

test('the API takes every request that it took, and still answers all that it did', async () => {
  const { api, stop } = await startEmbedded();
  onTestFinished(stop);
  const current = operationsOf(await api.get('/openapi.json'));

  expect(breaksBetween(released, current)).toEqual([]);
  await expect(current.map((each) => `${JSON.stringify(each)}\n`).join('')).toMatchFileSnapshot('operations.jsonl');
});

test('no command, argument, flag, setting or exported value is gone', async () => {
  const namesIn = (command, path: string) => [
    path,
    ...command.registeredArguments.map(({ required }, index) => `${path} ${index + 1}${required ? '' : '?'}`),
    ...command.options.map(({ long }) => `${path} ${long}`),
    ...command.commands.flatMap((each) => namesIn(each, `${path} ${each.name()}`)),
  ];
  const entries = {
    caseline: await import('../../sdk/index.js'),
    'caseline/client': await import('../../sdk/client/index.js'),
    'caseline/testing': await import('../../sdk/testing/index.js'),
  };
  const current = [
    ...namesIn(await programFor(), 'caseline'),
    ...Object.keys(table).map((name) => `CASELINE_${name}`),
    ...Object.entries(entries).flatMap(([entry, values]) => Object.keys(values).map((name) => `${name} from ${entry}`)),
  ].sort();

  expect(linesOf('names.txt').filter((name) => !current.includes(name))).toEqual([]);
  await expect(`${current.join('\n')}\n`).toMatchFileSnapshot('names.txt');
});

test('every exported type is as it was, or has gained optional members', async () => {
  const current = exportedTypes({
    caseline: 'dist/sdk/index.d.ts',
    'caseline/client': 'dist/sdk/client/index.d.ts',
    'caseline/testing': 'dist/sdk/testing/index.d.ts',
  });

  expect(current.filter((line) => /\bany\b/.test(line))).toEqual([]);
  expect(typeBreaksBetween(linesOf('types.txt'), current)).toEqual([]);
  await expect(`${current.join('\n')}\n`).toMatchFileSnapshot('types.txt');
});

test.each([
  ['Gone or changed: Inner has id: string', '{ id: number }'],
  ['Gone or changed: Inner has id: string', '{}'],
  ['New, and not optional: Inner has more(): void', '{ id: string; more(): void }'],
  ['New, and not optional: Inner has more(to?: string): void', '{ id: string; more(to?: string): void }'],
  [undefined, '{ /** Any text. */ id: string; more?: number }'],
])('of a change to a type that an exported one uses, the check says "%s"', (verdict, members) => {
  const recordOf = (inner: string) => {
    const folder = temporaryFolder({
      'index.d.ts': "import type { Inner } from './inner.js'; export interface Outer { inner: Inner[] }",
      'inner.d.ts': `export interface Inner ${inner}`,
    });
    return exportedTypes({ entry: join(folder, 'index.d.ts') });
  };

  expect(typeBreaksBetween(recordOf('{ id: string }'), recordOf(members))[0]).toBe(verdict);
});

test('the check of types follows base classes, sees a new constructor, and refuses two types of one name', () => {
  const recordOf = (own: string, inherited: string, more = '') => {
    const folder = temporaryFolder({
      'index.d.ts': `import { Base } from './base.js'; export declare class Fault extends Base { ${own} } ${more}`,
      'base.d.ts': `interface Part {} export declare class Base { part: Part; ${inherited} }`,
    });
    return exportedTypes({ entry: join(folder, 'index.d.ts') });
  };

  expect(typeBreaksBetween(recordOf('', 'code: string'), recordOf('private constructor();', ''))).toEqual([
    'Gone or changed: Base has code: string',
    'In place of the inherited one: Fault has private constructor()',
  ]);
  expect(() => recordOf('', '', 'export interface Part {}')).toThrow('Two types are named "Part".');
});

const bodyOf = ({ request }) => request.properties['body:application/json'];
const caseOf = ({ reply }) => reply.properties[201].properties['application/json'].anyOf[1];

test.each([
  ['is gone', (start) => Object.assign(start, { route: 'POST /v2/cases' })],
  ['another operationId', (start) => Object.assign(start, { operationId: 'openCase' })],
  ['businessKey is gone', (start) => delete bodyOf(start).properties.businessKey],
  ['dossier has become required', (start) => bodyOf(start).required.push('dossier')],
  ['type has a stricter maxLength', (start) => Object.assign(bodyOf(start).properties.type, { maxLength: 9 })],
  ['priority has a stricter enum', (start) => bodyOf(start).properties.priority.enum.pop()],
  ['id may now be missing', (start) => caseOf(start).required.shift()],
  ['version has another type', (start) => Object.assign(caseOf(start).properties.version, { type: 'string' })],
  ['', (start) => Object.assign(bodyOf(start).properties, { more: { type: 'string' } })],
  ['', (start) => caseOf(start).properties.status.enum.push('sleeping')],
])('of a change to the API, the check says "%s"', (verdict, change) => {
  const before = released.find(({ operationId }) => operationId === 'startCase');
  const after = structuredClone(before);

  change(after);

  expect(breaksBetween([before], [after])).toEqual(verdict ? [expect.stringContaining(verdict)] : []);
});
