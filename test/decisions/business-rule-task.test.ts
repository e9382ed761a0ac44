import { expect, test } from 'vitest';
import type { Json } from '../../engine/index.js';
import { testProject } from '../../sdk/testing/index.js';
import {
  type Attributes,
  extensions,
  inputOutput,
  ioMapping,
  model,
  multiInstance,
  tag,
} from '../engine/model-builder.js';
import { temporaryFolder } from '../support/folders.js';
import { decision, dmn, table } from './dmn-builder.js';

const rules = dmn(
  'camunda7',
  decision('fees', table('COLLECT', ['n'], ['fee'], ['> 0', '10'], ['> 1', '20'])),
  decision('offer', table('FIRST', ['n'], ['fee', 'days'], ['> 0', '10', '3'])),
);

const taskWith = (attributes: Attributes, content?: string) =>
  model('claim').element('businessRuleTask', 'decide', attributes, content).end();

const projectWith = (...task: Parameters<typeof taskWith>) =>
  testProject({
    folder: temporaryFolder({ 'claim.bpmn': taskWith(...task).xml(), 'rules.dmn': rules }),
    models: ['.'],
  });

const mapped = (decisionId: string, mapper: string) => ({
  'camunda:decisionRef': decisionId,
  'camunda:mapDecisionResult': mapper,
  'camunda:resultVariable': 'result',
});

test.each<[string, string, number, Json]>([
  ['fees', '', 2, [{ fee: 10 }, { fee: 20 }]],
  ['fees', 'resultList', 0, []],
  ['fees', 'collectEntries', 2, [10, 20]],
  ['fees', 'collectEntries', 0, []],
  ['fees', 'singleEntry', 1, 10],
  ['fees', 'singleEntry', 0, null],
  ['offer', 'singleResult', 1, { fee: 10, days: 3 }],
  ['offer', 'singleResult', 0, null],
])('%s mapped by "%s" for %d', async (decisionId, mapper, n, result) => {
  const claim = await (await projectWith(mapped(decisionId, mapper))).start('claim', { n });
  expect([claim.status, claim.dossier]).toEqual(['completed', { n, result }]);
});

test.each([
  ['fees', 'singleResult', 'it gave 2 results'],
  ['offer', 'singleEntry', 'it gave 2 outputs'],
  ['offer', 'collectEntries', 'it gave 2 outputs'],
  ['gone', '', '"decide" calls the decision "gone", which is not deployed'],
])('%s mapped by "%s" is an incident, and is undone', async (decisionId, mapper, message) => {
  const claim = await (await projectWith(mapped(decisionId, mapper))).start('claim', { n: 2 });
  expect(claim.incidents).toMatchObject([{ elementId: 'decide', message: expect.stringContaining(message) }]);
  expect(claim.matched).toEqual({});
});

test('output mappings see decisionResult, which does not stay', async () => {
  const outputs = {
    a: '${decisionResult.getSingleResult().get("days")}',
    b: '${decisionResult.singleResult.fee}',
    c: '${decisionResult.collectEntries("fee")}',
    d: '${decisionResult[0].getEntry("days")}',
  };
  const project = await projectWith(
    { 'camunda:decisionRef': '${which}' },
    extensions(inputOutput({ n: '${1}' }, outputs)),
  );

  expect((await project.start('claim', { which: 'offer' })).dossier).toEqual({
    which: 'offer',
    a: 3,
    b: 10,
    c: [10],
    d: 3,
  });
});

const called = (decisionId: string) => tag('zeebe:calledDecision', { decisionId, resultVariable: 'result' });

test("Camunda 8's spelling gives the value, which an output mapping keeps local", async () => {
  const plain = await projectWith({}, extensions(called('= which')));
  const mapping = await projectWith(
    {},
    extensions(called('offer'), ioMapping({ n: '= 1' }, { days: '= result.days' })),
  );

  (await plain.start('claim', { which: 'fees', n: 2 })).expect({
    dossier: { result: [10, 20] },
    matched: { fees: [1, 2] },
  });
  expect((await mapping.start('claim')).dossier).toEqual({ days: 3 });
});

test('each instance of a loop decides for its own item', async () => {
  const loop = tag('zeebe:loopCharacteristics', {
    inputCollection: '= [0, 1, 2]',
    inputElement: 'n',
    outputCollection: 'all',
    outputElement: '= result',
  });
  const project = await projectWith({}, extensions(called('fees')) + multiInstance({}, extensions(loop)));

  expect((await project.start('claim')).dossier).toEqual({ all: [[], [10], [10, 20]] });
});

test('an expectation of other rules fails, and a decision can be tested alone', async () => {
  const project = await projectWith(mapped('fees', ''));
  const claim = await project.start('claim', { n: 1 });

  expect(() => claim.expect({ matched: { fees: [2] } })).toThrow('matched.fees: expected [2], but it is [1]');
  expect(project.decide('offer', { n: 1 })).toEqual({ value: { fee: 10, days: 3 }, matched: { offer: [1] } });
  expect(() => project.decide('ofer')).toThrow('Did you mean "offer"?');
});

test('a decision is a need of its own, and no task type', async () => {
  const { needs } = await taskWith({ 'camunda:decisionRef': 'fees' }).build();

  expect([needs.tasks.size, needs.decisions]).toEqual([0, [{ elementId: 'decide', id: 'fees', version: 'latest' }]]);
  expect(await taskWith(mapped('fees', 'first')).findings()).toEqual(['decide: INVALID_SETTING']);
});
