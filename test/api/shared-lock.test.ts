import { once } from 'node:events';
import { afterAll, describe, expect, test } from 'vitest';
import { model } from '../engine/model-builder.js';
import { taskPath, waiting } from '../support/api.js';
import { failing, scriptedHandlers } from '../support/scripted-handlers.js';
import { until } from '../support/until.js';
import { startVerified } from '../support/verified.js';

const script = scriptedHandlers({ work: {}, undo: { pool: 'interactive' }, undoLater: {} });
const { api, store, stop } = await startVerified({ tasks: script.tasks }, { CASELINE_WORKER_LEASE_MS: '1500' });
afterAll(stop);

const forEach = (more = '') =>
  `<multiInstanceLoopCharacteristics><extensionElements><zeebe:loopCharacteristics inputCollection="= items" inputElement="item" outputCollection="results" outputElement="= result"/></extensionElements>${more}</multiInstanceLoopCharacteristics>`;
const start = ({ id }) => api.verdict(`/v1/tasks/${id}/start`);
const handIn = ({ id }, dossier = {}) => api.post(`/v1/tasks/${id}/complete`, { dossier }, waiting);
const untilAborted = ({ signal }) => once(signal, 'abort').then(() => ({ late: true }));

describe('the instances of a multi-instance', async () => {
  const votes = model('poll').parallel('fork').userTask('vote', {}, forEach()).from('fork').userTask('other');
  await api.deploy(votes.boundary('closed', 'vote', { message: 'close' }).userTask('count'));

  test('hold the lock together, against any other task, and their results are collected by index', async () => {
    const { tasks } = await api.run('poll', { items: ['a', 'b'] });
    const [other, first, second] = tasks;

    expect([await start(first), await start(second), await start(other)]).toEqual(['200', '200', '409 CASE_LOCKED']);
    await handIn(second, { result: 'no' });
    expect(await start(other)).toBe('409 CASE_LOCKED');

    expect(await handIn(first, { result: 'yes' })).toMatchObject({ lock: null, dossier: { results: ['yes', 'no'] } });
  });

  test('stop joining once an event for all of them waits behind a person', async () => {
    const found = await api.run('poll', { items: ['a', 'b'] });
    const [, first, second] = found.tasks;
    await start(first);
    await api.message(found, 'close');

    expect([await start(second), await api.verdict(`/v1/tasks/${first.id}/renew`)]).toEqual([
      '409 CASE_LOCKED',
      '409 LEASE_NOT_RENEWABLE',
    ]);
    expect((await handIn(first)).tasks).toMatchObject([{ elementId: 'other' }, { elementId: 'count' }]);
  });

  test('run their handlers at the same time', async () => {
    await api.deploy(model('fan').serviceTask('work', {}, forEach()).end());
    script.does.work = ({ dossier }) =>
      until(() => script.calls.length === 3).then(() => ({ result: 2 * dossier.item }));

    expect((await api.run('fan', { items: [1, 2, 3] })).dossier).toEqual({ items: [1, 2, 3], results: [2, 4, 6] });
  });
});

describe('an event on a scope around an automatic holder', async () => {
  const nested = model('nested').subProcess('stage', (inside) => inside.serviceTask('work').undoneBy('undo', 'work'));
  nested.boundary('halted', 'stage', { message: 'halt' }).end();
  await api.deploy(nested.eventSubprocess('noted', { message: 'note' }, (inside) => inside.userTask('read'), false));

  test('passes the lock only if it interrupts, and work that succeeded all the same is an incident', async () => {
    script.does.work = untilAborted;
    const found = await api.start('nested');
    await until(() => script.calls.length === 1);

    await api.post('/v1/messages', { caseId: found.id, name: 'note' });
    await api.caseWhen(found.id, ({ parked }) => parked[0]?.reason === 'CASE_LOCKED');
    await api.message(found, 'halt');

    const { incidents, ...rest } = await api.caseWhen(found.id, ({ incidents }) => incidents.length > 0);
    expect(rest).toMatchObject({ status: 'completed', dossier: {}, parked: [] });
    expect(incidents).toMatchObject([
      { code: 'CANCELLED_TASK_SUCCEEDED', elementId: 'work', taskId: script.calls[0].key },
    ]);
    expect((await api.post(`/v1/incidents/${incidents[0].id}/retry`, {}, waiting)).incidents).toEqual([]);
  });
});

test('an automatic compensation waits for that of a later activity, even without the lock', async () => {
  const undoneBy = (topic: string) => ['serviceTask', { 'camunda:type': 'external', 'camunda:topic': topic }] as const;
  const saga = model('saga', { 'caseline:lock': 'none' })
    .serviceTask('work')
    .undoneBy('undo', 'work', ...undoneBy('undo'));
  await api.deploy(
    saga.userTask('approve').undoneBy('retract', 'approve').throwEvent('back', { compensate: null }).end(),
  );
  script.does.work = () => ({ ticket: 7 });

  const found = await api.complete(await api.run('saga'), 'approve', { ticket: 8 });
  expect([found.parked, script.called()]).toMatchObject([[{ reason: 'BEHIND_COMPENSATION' }], ['work']]);

  expect((await api.post(taskPath(found, 'retract', 'complete'), {}, waiting)).status).toBe('completed');
  expect(script.calls[1]).toMatchObject({
    dossier: { ticket: 8 },
    undoes: { elementId: 'work', variables: { ticket: 7 } },
  });
});

test('a large dossier that another process has changed is fetched again', async () => {
  await api.deploy(model('heavy').userTask('one').userTask('two').userTask('three'));
  const found = await api.complete(await api.run('heavy', { text: 'x'.repeat(20_000) }), 'one', { round: 1 });
  await store.db.query(
    `update caseline.cases set dossier = dossier || '{"edited": true}', data_id = gen_random_uuid() where id = $1`,
    [found.id],
  );

  expect((await api.complete(found, 'two', { round: 2 })).dossier).toMatchObject({ edited: true, round: 2 });
});

describe('inline instances', () => {
  const bean = (name: string, more = {}) => ({ 'camunda:delegateExpression': `\${${name}}`, ...more });

  test('are each given their own result by an operator', async () => {
    await api.deploy(model('charges').element('serviceTask', 'charge', bean('work'), forEach()).end());
    script.does.work = ({ dossier }) => (dossier.item === 2 ? failing() : { result: dossier.item });
    const { incidents } = await api.run('charges', { items: [1, 2, 3] });

    const mended = await api.post(
      `/v1/tasks/${incidents[0].taskId}/supply`,
      { dossier: { result: 'by hand' } },
      waiting,
    );

    expect(mended.dossier.results).toEqual([1, 'by hand', 3]);
  });

  test('are each called once, though the last to end runs on to the next handler', async () => {
    const each = forEach().replace('Characteristics>', 'Characteristics camunda:asyncBefore="true">');
    await api.deploy(
      model('overlap')
        .element('serviceTask', 'each', bean('work'), each)
        .element('serviceTask', 'after', bean('undoLater')),
    );
    script.does.work = () => until(() => script.calls.length >= 3).then(() => ({}));

    expect([(await api.run('overlap', { items: [1, 2, 3] })).status, script.called()]).toEqual([
      'completed',
      ['each', 'each', 'each', 'after'],
    ]);
  });
});

test('an inline compensation waits for the queued one of a later activity', async () => {
  const saga = model('mixed')
    .task('first')
    .undoneBy('undoFirst', 'first', 'serviceTask', { 'camunda:class': 'undoLater' });
  saga
    .task('second')
    .undoneBy('undoSecond', 'second', 'serviceTask', { 'camunda:type': 'external', 'camunda:topic': 'undo' });
  await api.deploy(saga.throwEvent('back', { compensate: null }).end());

  await api.completed((await api.start('mixed')).id);

  expect(script.called()).toEqual(['undoSecond', 'undoFirst']);
});

test('a task whose result is stored is compensated, though what follows it has failed', async () => {
  const saga = model('halfway').serviceTask('work').undoneBy('unbook', 'work').inlineTask('undoLater');
  await api.deploy(
    saga.eventSubprocess('abort', { message: 'abort' }, (inside) => inside.throwEvent('back', { compensate: null })),
  );
  script.does.undoLater = failing;

  expect(await api.message(await api.run('halfway'), 'abort')).toMatchObject({
    tasks: [{ elementId: 'unbook' }],
    incidents: [],
  });
});

test('a signal that interrupts the holder passes the lock, whatever else waits for it', async () => {
  const both = model('stoppable')
    .parallel('fork')
    .serviceTask('work')
    .boundary('stopped', 'work', { signal: 'stop' })
    .end();
  await api.deploy(both.from('fork').catchEvent('heard', { signal: 'stop' }).end('other'));
  script.does.work = failing;
  const { id } = await api.run('stoppable');

  expect((await api.post('/v1/signals', { caseId: id, name: 'stop' }, waiting)).status).toBe('completed');
});
