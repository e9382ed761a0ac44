import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import type { Verdict } from '../../cli/check/check-models.js';
import { decision, dmn, literal } from '../decisions/dmn-builder.js';
import { runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folders.js';
import { runForJson } from '../testing/json-lines.js';
import { bpmn, errorBoundary, path, START, service, user } from '../testing/projects.js';

const check = (args: string[], env?: object) => runForJson<Verdict>(['check', ...args], env);
const codesOf = (findings: Verdict['errors']) => findings.map(({ elementId, code }) => `${elementId} ${code}`);

const order = bpmn(
  'order',
  path(
    START,
    service('ship'),
    service('charge-card', '', 'caseline:pool="payment"'),
    user('review', 'camunda:assignee="${staff.nxt()}"'),
  ),
);
const config = `console.log('Loading.');
  export default { models: ['models'], pools: ['payments'], tasks: { ship() {}, 'charge-cards'() {} }, functions: { staff: { next() {} } } };`;
const call = (id: string) => `<callActivity id="call" calledElement="${id}"/>`;
const failing = bpmn(
  'payment',
  path(START, '<endEvent id="declined"><errorEventDefinition errorRef="DECLINED"/></endEvent>'),
);

test('without a config it lists what a model needs, and asks for none of it', async () => {
  const file = `./${relative('.', join(temporaryFolder({ 'order.bpmn': order }), 'order.bpmn'))}`;

  const { code, lines } = await check([file]);

  const needs = { tasks: ['charge-card', 'ship'], functions: ['staff.nxt'] };
  expect({ code, lines }).toEqual({ code: 0, lines: [{ file, ok: true, errors: [], warnings: [], needs }] });
});

test("with no file it holds the project's models against its config, and suggests the nearest names", async () => {
  const folder = temporaryFolder({ 'models/order.bpmn': order, 'caseline.config.js': config });

  const { code, lines } = await check(['--project', folder]);

  const [{ errors, warnings, needs }] = lines;
  expect([code, codesOf(errors), needs.tasks]).toEqual([1, ['charge-card POOL_NOT_DECLARED'], ['charge-card', 'ship']]);
  expect(errors[0].message).toContain('Did you mean "payments"?');
  expect(warnings.map(({ elementId, message }) => [elementId, message])).toEqual([
    ['charge-card', 'The project has no handler for the task type "charge-card". Did you mean "charge-cards"?'],
    ['review', 'The project has no function "staff.nxt". Did you mean "staff.next"?'],
  ]);
});

test('each bad file gets its own verdict, and the others are still checked', async () => {
  const files = {
    empty: '',
    huge: ' '.repeat(2049),
    binary: Buffer.from([0xc3, 0x28]),
    'nothing/a.txt': 'a',
    good: order,
  };
  const folder = temporaryFolder(files);
  const paths = ['missing', 'empty', 'huge', 'binary', 'nothing', 'good/below', 'good'].map((name) =>
    join(folder, name),
  );

  const { code, lines } = await check(paths, { CASELINE_MAX_MODEL_BYTES: '2048' });

  expect([code, lines.map(({ file }) => file)]).toEqual([1, paths]);
  expect(lines.map(({ ok, errors }) => ok || errors[0].code)).toEqual([
    ...['FILE_NOT_FOUND', 'FILE_EMPTY', 'DATA_TOO_LARGE', 'FILE_UNREADABLE', 'FILE_NOT_FOUND', 'FILE_UNREADABLE'],
    true,
  ]);
});

test('a folder stands for the models below it, but not for hidden or installed ones', async () => {
  const folder = temporaryFolder({
    'b.bpmn': order,
    'a/c.bpmn20.xml': failing,
    '._b.bpmn': '',
    'node_modules/d.bpmn': '',
  });

  const { lines } = await check([folder, join(folder, 'b.bpmn')]);

  expect(lines.map(({ file }) => relative(folder, file))).toEqual(['a/c.bpmn20.xml', 'b.bpmn']);
});

test.each([
  ['DECLINED', []],
  ['OTHER', ['declined ERROR_NOT_CAUGHT']],
])("an error counts as caught if a caller's caller in the project catches its code: %s", async (caught, warnings) => {
  const folder = temporaryFolder({
    'caseline.config.js': "export default { models: ['models'] };",
    'models/order.bpmn': bpmn('order', path(START, call('billing')), errorBoundary('refused', 'call', caught)),
    'models/billing.bpmn': bpmn('billing', path(START, call('payment'))),
    'payment.bpmn': failing,
  });

  const { lines } = await check([join(folder, 'payment.bpmn'), '--project', folder]);

  expect(lines.map((line) => codesOf(line.warnings))).toEqual([warnings]);
});

test('a called process that is in none of the files draws a warning', async () => {
  const folder = temporaryFolder({
    'a.bpmn': bpmn('order', path(START, call('paymnt'))),
    'b.bpmn': bpmn('payment', path(START, call('payment'))),
  });

  const { code, lines } = await check([folder]);

  expect([code, lines.map(({ warnings }) => codesOf(warnings))]).toEqual([0, [['call PROCESS_NOT_FOUND'], []]]);
  expect(lines[0].warnings[0].message).toContain('Did you mean "payment"?');
});

test('decisions are checked too, and one that is in none of the files draws a warning', async () => {
  const deciding = (id: string) => `<businessRuleTask id="${id}" camunda:decisionRef="${id}"/>`;
  const folder = temporaryFolder({
    'a.bpmn': bpmn('order', path(START, deciding('fee'), deciding('fees'))),
    'b.dmn': dmn('camunda8', decision('fee', literal('vat(total)'))),
    'c.dmn': dmn('camunda8', decision('risk', literal('1 +'))),
  });

  const { code, lines } = await check([folder]);

  expect([code, ...lines.map(({ errors, warnings, needs }) => [codesOf([...errors, ...warnings]), needs])]).toEqual([
    1,
    [['fees DECISION_NOT_FOUND'], { tasks: [], functions: [] }],
    [[], { tasks: [], functions: ['vat'] }],
    [['risk INVALID_SETTING'], { tasks: [], functions: [] }],
  ]);
});

test("two processes of one id are an error in a project's models, and otherwise a warning", async () => {
  const twin = bpmn('order', START);
  const folder = temporaryFolder({
    'caseline.config.js': "export default { models: ['.'] };",
    'a.bpmn': twin,
    'b.bpmn': twin,
  });

  const [own, given] = [await check(['--project', folder]), await check([folder])];

  expect([own.code, codesOf(own.lines[1].errors)]).toEqual([1, ['order PROCESS_DEFINED_TWICE']]);
  expect([given.code, codesOf(given.lines[1].warnings)]).toEqual([0, ['order PROCESS_DEFINED_TWICE']]);
});

test("a file's name and text cannot steer the terminal", async () => {
  const name = 'a\u001b[2J\nok.bpmn';
  const folder = temporaryFolder({ [name]: bpmn('order', path(START, call('b\u009b2J\u202e'))) });

  const [text, json] = [await runCli(['check', folder]), await check([folder])];

  expect(text.output).toContain('a [2J ok.bpmn#call');
  expect((text.output + json.output).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
  expect(json.lines[0].file).toBe(join(folder, name));
});

test('with nothing to check, or a --project without a config, it fails and says so', async () => {
  expect(await runCli(['check'])).toMatchObject({ code: 1, output: expect.stringContaining('nothing to check') });
  expect(await runCli(['check', '--project', 'docs'])).toMatchObject({
    code: 1,
    output: 'There is no caseline.config.ts in docs. Check --project.\n',
  });
});
