import { afterAll, expect, test } from 'vitest';
import { extensions, model } from '../engine/model-builder.js';
import { taskAt, waiting } from '../support/api.js';
import { scriptedHandlers } from '../support/scripted-handlers.js';
import { startVerified } from '../support/verified.js';

const script = scriptedHandlers({ work: {}, 'rates.of': {} });
const functions = { vat: (amount) => amount / 5 };
const { api, stop } = await startVerified({ tasks: script.tasks, functions }, { CASELINE_MAX_CALL_DEPTH: '5' });
afterAll(stop);

const both = extensions('<camunda:in source="amount" target="net"/><camunda:out source="gross" target="total"/>');
const openIn = ({ tasks }) => tasks.map(({ elementId }) => elementId);

test('a called process runs inside the case, with the variables that it is given', async () => {
  await api.deploy(model('price').userTask('check').expression('add', '${net + vat(net)}', 'gross').end());
  await api.deploy(model('order').call('pricing', 'price', both).end());

  const order = await api.run('order', { amount: 100, secret: 1 });
  expect((await api.get(`/v1/tasks/${taskAt(order, 'check').id}`)).dossier).toEqual({ net: 100 });

  expect(await api.complete(order, 'check')).toMatchObject({ status: 'completed', dossier: { total: 120 } });
  expect(await api.steps(order.id)).toContainEqual(
    expect.objectContaining({ type: 'ElementCompleted', elementId: 'add', processId: 'price' }),
  );
});

test('a call takes the latest version, and stays on it', async () => {
  await api.deploy(model('inner').userTask('first').userTask('old'));
  await api.deploy(model('outer').call('call', 'inner').call('again', 'inner'));
  const found = await api.run('outer');
  await api.deploy(model('inner').userTask('new'));

  const onOld = await api.complete(found, 'first');
  expect([openIn(onOld), openIn(await api.complete(onOld, 'old'))]).toEqual([['old'], ['new']]);
});

test('a call can be bound to a version, a tag or its own deployment, and an expression can choose the process', async () => {
  const bound = (id: string, binding: string, more = {}) =>
    model(id).element('callActivity', 'call', {
      calledElement: '${which}',
      'camunda:calledElementBinding': binding,
      ...more,
    });
  await api.deploy(model('form').userTask('one'));
  await api.deploy(model('form', { 'camunda:versionTag': 'stable' }).userTask('two'));
  await api.deploy(model('form').userTask('three'));
  await api.deploy(bound('byVersion', 'version', { 'camunda:calledElementVersion': '1' }));
  await api.deploy(bound('byTag', 'versionTag', { 'camunda:calledElementVersionTag': 'stable' }));
  await api.deploy(bound('byDeployment', 'deployment'));
  await api.deploy(bound('byLatest', 'latest'));
  await api.deploy(model('form').userTask('four'));

  const types = ['byVersion', 'byTag', 'byDeployment', 'byLatest'];
  const cases = await Promise.all(types.map((type) => api.run(type, { which: 'form' })));
  expect(cases.flatMap(openIn)).toEqual(['one', 'two', 'three', 'four']);
});

test('a caller that is bound to its deployment gets a new version when it is deployed with a changed process', async () => {
  const caller = model('pinned').element('callActivity', 'call', {
    calledElement: 'part',
    'camunda:calledElementBinding': 'deployment',
  });
  async function deployWith(task: string) {
    const form = new FormData();
    for (const each of [caller, model('part').userTask(task)])
      form.append('file', new Blob([each.xml()]), `${each.id}.bpmn`);
    await fetch(`${api.url}/v1/deployments`, {
      method: 'POST',
      body: form,
      headers: { authorization: `Bearer ${api.token}` },
    });
    const found = await api.run('pinned');
    return [found.version, ...openIn(found)];
  }

  expect([await deployWith('a'), await deployWith('a'), await deployWith('b')]).toEqual([
    [1, 'a'],
    [1, 'a'],
    [2, 'b'],
  ]);
  await api.deploy(model('part').userTask('c'));
  expect(await deployWith('c')).toEqual([3, 'c']);
});

test('a process that is missing is an incident, which its deployment and a retry mend', async () => {
  await api.deploy(model('early').call('call', 'late').end());
  const { incidents } = await api.run('early');
  expect(incidents).toMatchObject([{ elementId: 'call', code: 'PROCESS_NOT_FOUND' }]);

  await api.deploy(model('late').end());
  expect((await api.post(`/v1/incidents/${incidents[0].id}/retry`, {}, waiting)).status).toBe('completed');
});

test('endless recursion is an incident', async () => {
  await api.deploy(model('ouroboros').call('call', 'ouroboros'));
  expect((await api.run('ouroboros')).incidents).toMatchObject([{ code: 'CALLS_TOO_DEEP' }]);
});

test("a bean's handler gets its arguments, returns one value, and can be paused inside a called process", async () => {
  await api.deploy(model('rate').expression('lookup', "${rates.of('EUR', net)}", 'gross').end());
  await api.deploy(model('quote').call('call', 'rate', both).end());
  script.does['rates.of'] = ({ arguments: [currency, net] }) => [currency, 2 * net];
  await api.post('/v1/task-types/rates.of/pause');

  const { id, parked } = await api.run('quote', { amount: 4 });
  expect(parked).toMatchObject([{ reason: 'TASK_TYPE_PAUSED' }]);
  await api.post('/v1/task-types/rates.of/resume');

  expect((await api.completed(id)).dossier.total).toEqual(['EUR', 8]);
});
