import { afterAll, expect, test } from 'vitest';
import { type Attributes, extensions, model, tag } from '../engine/model-builder.js';
import { waiting } from '../support/api.js';
import { clientOf } from '../support/permit.js';
import { scriptedHandlers } from '../support/scripted-handlers.js';
import { startVerified } from '../support/verified.js';
import { decision, dmn, literal, requires, table } from './dmn-builder.js';

const script = scriptedHandlers({ note: {} });
const { api, stop } = await startVerified({ tasks: script.tasks });
const client = clientOf(api);
afterAll(stop);

const feeOf = (id: string, fee: number, attributes: Attributes = {}) =>
  dmn('camunda7', decision(id, table('FIRST', ['n'], ['fee'], ['< 0', '0'], ['-', `${fee}`]), attributes));

const calling = (id: string, more: Attributes = {}) => ({
  'camunda:decisionRef': id,
  'camunda:mapDecisionResult': 'singleEntry',
  'camunda:resultVariable': 'fee',
  ...more,
});

const deploy = (files: Record<string, string>) =>
  client.deploy({ files: Object.entries(files).map(([name, content]) => ({ name, content })) });

test('a decision has versions of its own, and a running case takes the latest', async () => {
  const first = await api.call('POST', '/v1/deployments', feeOf('toll', 1));
  const again = await api.call('POST', '/v1/deployments', feeOf('toll', 1));
  expect(first).toMatchObject({
    status: 201,
    body: { caseTypes: [], decisions: [{ id: 'toll', version: 1, changed: true }] },
  });
  expect(again).toMatchObject({
    status: 200,
    body: { id: first.body.id, decisions: [{ version: 1, changed: false }] },
  });

  const trip = model('trip').element('businessRuleTask', 'out', calling('toll')).userTask('stay');
  await api.deploy(trip.element('businessRuleTask', 'back', calling('toll')).end());
  const found = await api.run('trip');
  await api.post('/v1/deployments', feeOf('toll', 2));

  expect([found.dossier, (await api.complete(found, 'stay')).dossier]).toEqual([{ fee: 1 }, { fee: 2 }]);
  expect(
    (await client.getCaseDecision({ id: found.id, decisionId: 'toll', version: 1 })).table.rules[1].outputs,
  ).toEqual(['1']);
  expect(await client.getDecision({ decisionId: 'toll' })).toMatchObject({
    version: 2,
    file: { text: feeOf('toll', 2) },
  });
});

test('what is deployed while an inline handler is at work does not change what that handler was told', async () => {
  const pricing = (id: string) => model('pricing').element('businessRuleTask', 'price', calling(id));
  const note = { 'camunda:topic': 'note' };
  await api.post('/v1/deployments', feeOf('fare', 1));
  await api.deploy(pricing('fare').inlineTask('charge', note).userTask('old'));
  await api.deploy(model('ride').call('ask', 'pricing'));
  script.does.note = async () => {
    await api.post('/v1/deployments', feeOf('fare', 2));
    await api.deploy(pricing('none').inlineTask('charge', note).userTask('new'));
  };

  const { id, tasks } = await api.run('ride');

  expect(script.calls.map(({ dossier }) => dossier.fee)).toEqual([1]);
  expect(tasks).toMatchObject([{ elementId: 'old' }]);
  expect((await api.get(`/v1/cases/${id}/decisions`)).items).toMatchObject([{ decisionVersion: 1 }]);
});

test('a task can be bound to a version, a tag or its own deployment, in both spellings', async () => {
  const bound = (binding: string, more = {}) => calling('${which}', { 'camunda:decisionRefBinding': binding, ...more });
  const zeebe = (attributes: Attributes) =>
    extensions(tag('zeebe:calledDecision', { decisionId: 'rate', resultVariable: 'fee', ...attributes }));
  const tasks: [Attributes, string?][] = [
    [bound('version', { 'camunda:decisionRefVersion': '1' })],
    [bound('versionTag', { 'camunda:decisionRefVersionTag': 'stable' })],
    [{}, zeebe({ bindingType: 'versionTag', versionTag: 'stable' })],
    [bound('deployment')],
    [{}, zeebe({ bindingType: 'deployment' })],
    [bound('latest')],
  ];
  await api.post('/v1/deployments', feeOf('rate', 1));
  await api.post('/v1/deployments', feeOf('rate', 2, { 'camunda:versionTag': 'stable' }));
  const models = tasks.map((task, index) => model(`bound${index}`).element('businessRuleTask', 'a', ...task));
  await deploy({
    ...Object.fromEntries(models.map((each) => [`${each.id}.bpmn`, each.xml()])),
    'rate.dmn': feeOf('rate', 3),
  });
  await api.post('/v1/deployments', feeOf('rate', 4));
  const fees = () => Promise.all(models.map(async ({ id }) => (await api.run(id, { which: 'rate' })).dossier.fee));

  expect(await fees()).toEqual([1, 2, 2, 3, 3, 4]);

  const { caseTypes } = await deploy({
    'a.bpmn': models[4].xml(),
    'b.bpmn': models[5].xml(),
    'rate.dmn': feeOf('rate', 5),
  });
  expect(caseTypes.map(({ changed }) => changed)).toEqual([true, false]);
  expect(await fees()).toEqual([1, 2, 2, 3, 5, 5]);

  // The table goes ahead by itself, and then the whole folder follows.
  await api.post('/v1/deployments', feeOf('rate', 6));
  const folder = { 'a.bpmn': models[4].xml(), 'rate.dmn': feeOf('rate', 6) };
  expect([(await deploy(folder)).changed, (await deploy(folder)).changed]).toEqual([true, false]);
  expect(await fees()).toEqual([1, 2, 2, 3, 6, 6]);
});

test('a missing decision is named by a check, and is an incident that a retry heals', async () => {
  script.does.note = () => ({ noted: true });
  const inner = model('late')
    .element('businessRuleTask', 'a', calling('levy'))
    .element('serviceTask', 'b', { 'camunda:class': 'note' });
  const { warnings } = await client.checkModels({ files: [{ name: 'late.bpmn', content: inner.xml() }] });
  expect(warnings).toMatchObject([{ elementId: 'a', code: 'DECISION_NOT_FOUND' }]);
  await api.deploy(inner);
  await api.deploy(model('caller').call('call', 'late', extensions('<camunda:out variables="all"/>')));
  const found = await api.run('caller');
  expect(found.incidents).toMatchObject([{ elementId: 'a', code: 'DECISION_NOT_FOUND' }]);

  await api.post('/v1/deployments', feeOf('levy', 7));
  await api.post(`/v1/incidents/${found.incidents[0].id}/retry`, {}, waiting);

  expect((await api.completed(found.id)).dossier).toEqual({ fee: 7, noted: true });
  expect((await api.steps(found.id)).filter(({ type }) => type === 'DecisionEvaluated')).toMatchObject([
    { processId: 'late', elementId: 'a', decisionId: 'levy', decisionVersion: 1, matchedRules: [2] },
  ]);
});

test('the record tells staff which rules matched, in the versions of one file, until the case is erased', async () => {
  const risks = decision('risks', table('COLLECT', ['n'], ['risk'], ['> 1', '1'], ['> 9', '2'], ['> 2', '3']), {
    name: 'Risks',
  });
  await api.post(
    '/v1/deployments',
    dmn('camunda7', risks, decision('score', requires('risks') + literal('sum(risk)'))),
  );
  await api.post('/v1/deployments', feeOf('risks', 0));
  await api.deploy(
    model('loan')
      .element('businessRuleTask', 'assess', { name: 'Assess', ...calling('score') })
      .end(),
  );
  const { id, dossier } = await api.run('loan', { n: 5 }, { metadata: { people: { applicant: ['ada'] } } });
  const told = async (reader = api) =>
    (await reader.get(`/v1/cases/${id}/timeline`)).items.flatMap(({ type, text }) =>
      type === 'DecisionEvaluated' ? text : [],
    );

  expect(dossier.fee).toBe(4);
  expect(await told()).toEqual([
    'The decision "Risks" (version 1) was made: rules 1 and 3 matched.',
    'The decision "score" (version 1) was made.',
  ]);
  expect(await told(await api.as('ada', { roles: [] }))).toEqual([]);
  const page = await api.get(`/v1/cases/${id}/decisions?limit=1`);
  expect(page.items).toMatchObject([
    { elementName: 'Assess', decisionName: 'Risks', decisionVersion: 1, matchedRules: [1, 3] },
  ]);
  expect(await api.get(`/v1/cases/${id}/decisions?cursor=${page.next}`)).toMatchObject({
    items: [{ decisionId: 'score', matchedRules: null }],
    next: null,
  });
  expect((await api.call('GET', `/v1/cases/${id}/decisions/risks?version=2`)).body.code).toBe('DECISION_NOT_FOUND');

  await api.post(`/v1/cases/${id}/erase`);
  expect([await told(), (await api.get(`/v1/cases/${id}/decisions`)).items]).toEqual([[], []]);
});

test('a faulty or doubled decision refuses the whole deployment', async () => {
  const files = {
    'a.dmn': feeOf('twin', 1),
    'b.dmn': feeOf('twin', 2),
    'c.dmn': dmn('camunda8', decision('bad', literal('1 +'))),
  };

  await expect(deploy(files)).rejects.toMatchObject({
    details: {
      errors: [
        { file: 'b.dmn', code: 'DECISION_DEFINED_TWICE' },
        { file: 'c.dmn', elementId: 'bad' },
      ],
    },
  });
  expect((await api.call('GET', '/v1/decisions/twin')).status).toBe(404);
});

test('a simulation takes a decision from its files, else the one that is deployed', async () => {
  await api.post('/v1/deployments', feeOf('duty', 1));
  const tried = { name: 'tried.bpmn', content: model('tried').element('businessRuleTask', 'a', calling('duty')).xml() };
  const feeWith = async (...more) =>
    (await client.simulate({ files: [tried, ...more], steps: [{ start: 'tried' }] })).dossier.fee;

  expect([await feeWith(), await feeWith({ name: 'duty.dmn', content: feeOf('duty', 2) })]).toEqual([1, 2]);
});
