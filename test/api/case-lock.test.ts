import { once } from 'node:events';
import { afterAll, describe, expect, test } from 'vitest';
import { ASYNC_BEFORE, model, NON_INTERRUPTING, NOT_EXCLUSIVE, retryCycle } from '../engine/model-builder.js';
import { taskAt, taskPath } from '../support/api.js';
import { failing, scriptedHandlers } from '../support/scripted-handlers.js';
import { gate, until } from '../support/until.js';
import { startVerified } from '../support/verified.js';

const script = scriptedHandlers({ work: {} });
const { api, store, stop } = await startVerified({ tasks: script.tasks }, { CASELINE_WORKER_LEASE_MS: '1500' });
afterAll(stop);

const endLease = ({ id }) => store.db.query('update caseline.tasks set wake_at = now() where case_id = $1', [id]);

describe('an event attached to a task', async () => {
  await api.deploy(
    model('person').userTask('review').end().boundary('withdrawn', 'review', { message: 'withdraw' }).userTask('close'),
  );
  await api.deploy(
    model('robot').serviceTask('work').end().boundary('withdrawn', 'work', { message: 'withdraw' }).userTask('close'),
  );

  async function withdrawnBehindAPerson() {
    const claim = await api.run('person');
    await api.post(taskPath(claim, 'review', 'start'));
    const { parked } = await api.message(claim, 'withdraw');
    expect(parked).toMatchObject([{ type: 'DeliverMessage', name: 'withdraw', reason: 'CASE_LOCKED', actor: 'admin' }]);
    return claim;
  }

  test('waits behind a person, whose lease it ends', async () => {
    const claim = await withdrawnBehindAPerson();

    expect(await api.verdict(taskPath(claim, 'review', 'renew'))).toBe('409 LEASE_NOT_RENEWABLE');
    await api.post(taskPath(claim, 'review', 'draft'), { dossier: { half: 'done' } });
    await endLease(claim);

    expect(await api.caseWhen(claim.id, (found) => taskAt(found, 'close'))).toMatchObject({ lock: null, parked: [] });
    expect(await api.get(`/v1/tasks/${claim.tasks[0].id}`)).toMatchObject({
      status: 'cancelled',
      draft: { half: 'done' },
    });
  });

  test('waits for a person who works without the lock, too', async () => {
    const form = model('unlocked', { 'caseline:lock': 'none' }).userTask('review');
    await api.deploy(form.boundary('withdrawn', 'review', { message: 'withdraw' }).end());
    const claim = await api.run('unlocked');
    await api.post(taskPath(claim, 'review', 'start'));

    expect(await api.message(claim, 'withdraw')).toMatchObject({
      tasks: [{ status: 'started' }],
      parked: [{ name: 'withdraw' }],
    });
  });

  test('loses to a person who hands in first', async () => {
    const claim = await withdrawnBehindAPerson();

    expect(await api.complete(claim, 'review', { ok: true })).toMatchObject({
      status: 'completed',
      dossier: { ok: true },
      parked: [],
    });
  });

  test('interrupts an automatic holder, whose handler is aborted and whose result is refused', async () => {
    script.does.work = ({ signal }) => once(signal, 'abort').then(() => ({ late: true }));
    const job = await api.start('robot');
    await until(() => script.calls.length);

    expect(await api.message(job, 'withdraw')).toMatchObject({ tasks: [{ elementId: 'close' }], lock: null });

    await until(async () => (await api.story(job, /ResultRefused/)).length);
    expect((await api.get(`/v1/cases/${job.id}`)).dossier).toEqual({});
  });

  test('ends the incident of the task that it interrupts', async () => {
    script.does.work = failing;
    const job = await api.run('robot');
    expect(job.lock).toMatchObject({ elementId: 'work', status: 'failed' });

    expect(await api.message(job, 'withdraw')).toMatchObject({ tasks: [{ elementId: 'close' }], incidents: [] });
  });
});

describe('a timer', () => {
  test('fires once, never early, and its row ends with its task', async () => {
    const reminded = model('reminded').userTask('sign').end();
    reminded.boundary('soon', 'sign', { cycle: 'R2/PT0.3S' }, NON_INTERRUPTING).task('remind');
    await api.deploy(reminded.boundary('late', 'sign', { duration: 'P30D' }).end('gaveUp'));
    const { id, createdAt } = await api.start('reminded');
    const rows = async () => (await store.db.query('select from caseline.timers where case_id = $1', [id])).length;

    const found = await api.caseWhen(id, ({ subscriptions }) => subscriptions.length === 1);

    const { items } = await api.get(`/v1/cases/${id}/history`);
    const fired = items.filter(({ steps }) => steps[0].type === 'TimerFired');
    expect(fired.length).toBeOneOf([1, 2]); // Periods that were missed fire as one.
    expect(Date.parse(fired.at(-1).at) - Date.parse(createdAt)).toBeGreaterThanOrEqual(600);
    expect([found.subscriptions[0].elementId, await rows()]).toEqual(['late', 1]);
    await api.complete(found, 'sign');
    expect(await rows()).toBe(0);
  });
});

describe('a message', async () => {
  await api.deploy(model('order').userTask('confirm').receiveTask('paid').receiveTask('paidAgain', 'paid').end());

  test('that comes early is kept until the case waits for it, and counts once for its id', async () => {
    const order = await api.run('order');

    await api.message(order, 'paid', { amount: 5 }, { id: 'm1' });
    const { parked } = await api.message(order, 'paid', { amount: 5 }, { id: 'm1' });

    expect(parked).toMatchObject([{ reason: 'NOT_AWAITED' }]);
    expect(await api.complete(order, 'confirm')).toMatchObject({
      dossier: { amount: 5 },
      subscriptions: [{ elementId: 'paidAgain', kind: 'message', name: 'paid' }],
      parked: [],
    });
  });

  test('that nothing waits for in time is given up, in the history', async () => {
    const order = await api.run('order');

    await api.message(order, 'piad', {}, { ttl: 1 });

    await api.caseWhen(order.id, ({ parked }) => parked.length === 0);
    expect((await api.steps(order.id)).at(-1)).toMatchObject({ type: 'CommandRefused', code: 'MESSAGE_NOT_AWAITED' });
  });

  test("that beats the task's own result is not missed", async () => {
    await api.deploy(model('ask').serviceTask('work').receiveTask('reply').end());
    script.does.work = async ({ caseId }) => {
      await api.post('/v1/messages', { caseId, name: 'reply', ttl: 0 });
      await api.caseWhen(caseId, ({ parked }) => parked.length > 0);
    };

    expect((await api.run('ask')).status).toBe('completed');
  });
});

describe('the lock', () => {
  const beside = (id: string, attributes = {}) =>
    model(id).parallel('fork').userTask('form').from('fork').serviceTask('work', attributes, retryCycle('R2/PT1H'));

  test('is kept through a retry, and the refusal names its holder', async () => {
    await api.deploy(beside('retrying'));
    script.does.work = failing;
    const { id } = await api.start('retrying');
    const found = await api.caseWhen(id, ({ lock }) => lock?.status === 'retrying');

    for (const verb of ['start', 'complete']) {
      expect(await api.call('POST', taskPath(found, 'form', verb))).toMatchObject({
        status: 409,
        body: { code: 'CASE_LOCKED', elementId: 'work', taskId: taskAt(found, 'work').id },
      });
    }
  });

  test('is not taken by a task with lock="none", whose result passes it', async () => {
    await api.deploy(beside('lockless', { 'caseline:lock': 'none' }));
    const slow = gate();
    script.does.work = () => slow.opened.then(() => ({ score: 7 }));
    const { id } = await api.start('lockless');
    const found = await api.caseWhen(id, (each) => taskAt(each, 'work').status === 'started');

    await api.post(taskPath(found, 'form', 'start'));
    slow.open();

    expect((await api.caseWhen(id, ({ dossier }) => dossier.score)).lock.elementId).toBe('form');
    expect((await api.complete(found, 'form', { name: 'x' })).dossier).toEqual({ score: 7, name: 'x' });
  });

  test('is given up by a task whose turn has come, if no worker can run it', async () => {
    const parts = model('turn').parallel('fork').userTask('form').userTask('next');
    await api.deploy(parts.from('fork').serviceTask('work', { 'camunda:topic': 'nobody' }));
    await api.post('/v1/task-types/nobody/pause');
    const found = await api.run('turn');
    await api.post(taskPath(found, 'form', 'start'));
    await api.post('/v1/task-types/nobody/resume');
    await api.caseWhen(found.id, ({ parked }) => parked[0].reason === 'CASE_LOCKED');

    const after = await api.complete(found, 'form');

    expect([taskAt(after, 'work').status, after.lock]).toEqual(['unserved', null]);
  });
});

test('a save point that is not exclusive goes through the queue, in the lane that jobPriority chooses', async () => {
  const deferred = model('deferred')
    .task('a', { ...ASYNC_BEFORE, ...NOT_EXCLUSIVE })
    .serviceTask('urgent', { 'camunda:topic': 'work' });
  await api.deploy(
    deferred
      .task('b', { ...ASYNC_BEFORE, 'camunda:jobPriority': '-1' })
      .serviceTask('work')
      .userTask('look')
      .serviceTask('after', { 'camunda:topic': 'work' }),
  );
  const lanesOf = async (found) => {
    await api.complete(found, 'look');
    const { items } = await api.get(`/v1/tasks?caseId=${found.id}&kind=automatic&status=completed`);
    return items.map(({ lane }) => lane);
  };

  const normal = await api.run('deferred');

  expect(await api.story(normal, /Deferred/)).toEqual(['ElementDeferred a admin', 'ElementDeferred b automatic-user']);
  expect(await lanesOf(normal)).toEqual(['normal', 'bulk', 'normal']);
  expect(await lanesOf(await api.run('deferred', {}, { priority: 'low' }))).toEqual(['bulk', 'bulk', 'bulk']);
});
