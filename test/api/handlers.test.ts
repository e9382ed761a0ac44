import { once } from 'node:events';
import { afterAll, describe, expect, test } from 'vitest';
import { BpmnError, PermanentFailure, withCallback } from '../../sdk/index.js';
import { model, retryCycle } from '../engine/model-builder.js';
import { inParallel, waiting } from '../support/api.js';
import { failing, scriptedHandlers } from '../support/scripted-handlers.js';
import { gate, until } from '../support/until.js';
import { startVerified } from '../support/verified.js';

const script = scriptedHandlers({ work: {}, next: {}, hasty: { timeoutMs: 20 }, scarce: { concurrency: 2 } });
const { api, store, stop } = await startVerified({ tasks: script.tasks }, { CASELINE_WORKER_CONCURRENCY: '5' });
afterAll(stop);
await api.deploy(model('job').serviceTask('work').end());

describe.each(['serviceTask', 'inlineTask'])('the handler of a %s', async (kind) => {
  const guarded = model(kind)[kind]('work', {}, retryCycle('R2/PT0S')).end();
  guarded.boundary('declined', 'work', { error: 'DECLINED' }).userTask('callCustomer');
  await api.deploy(guarded.boundary('down', 'work', { error: 'caseline:unavailable' }).userTask('payByHand'));

  test('can throw a BPMN error with data', async () => {
    script.does.work = () => Promise.reject(new BpmnError('DECLINED', 'No funds.', { balance: 0 }));

    expect(await api.run(kind)).toMatchObject({ tasks: [{ elementId: 'callCustomer' }], dossier: { balance: 0 } });
  });

  test.each([
    [new BpmnError('UNHEARD_OF'), 'ERROR_NOT_CAUGHT'],
    [new PermanentFailure('No such account.'), 'HANDLER_FAILED'],
  ])('that throws %s makes an incident at once', async (error, code) => {
    script.does.work = () => Promise.reject(error);

    expect((await api.run(kind)).incidents).toMatchObject([{ elementId: 'work', code }]);
    expect(script.calls).toHaveLength(1);
  });

  test("that uses up the model's attempts throws caseline:unavailable", async () => {
    script.does.work = failing;

    expect(await api.run(kind)).toMatchObject({ tasks: [{ elementId: 'payByHand' }], incidents: [] });
    expect(script.calls.map(({ attempt, key }) => [attempt, key])).toEqual([1, 2].map((n) => [n, script.calls[0].key]));
  });
});

test.each([
  ['config', model('limited').serviceTask('hasty')],
  ['model', model('limited').serviceTask('work', { 'caseline:timeout': 'PT0.02S' })],
])('a time limit in the %s aborts the signal, and the attempt has failed', async (_, limited) => {
  await api.deploy(limited);
  script.does.hasty = script.does.work = ({ signal }) => once(signal, 'abort').then(() => ({ late: true }));

  const stuck = await api.run('limited');

  expect(stuck.incidents).toMatchObject([{ code: 'HANDLER_TIMED_OUT', message: expect.stringContaining('20 ms') }]);
  expect(stuck.dossier).toEqual({});
  expect(script.calls.map(({ signal }) => signal.aborted)).toEqual([true, true, true]);
});

describe('concurrency', () => {
  test('of one task type is kept to, and its backlog holds up no other type', async () => {
    await api.deploy(model('queue').serviceTask('scarce').end());
    const slow = gate();
    let [running, most] = [0, 0];
    script.does.scarce = async () => {
      most = Math.max(most, ++running);
      await slow.opened;
      await api.get('/healthz');
      running--;
    };
    const started = await inParallel(20, 1, () => api.start('queue'));

    expect((await api.run('job')).status).toBe('completed');
    expect((await api.get('/v1/tasks?status=throttled')).items).toHaveLength(18);
    slow.open();

    for (const { id } of started) await api.completed(id);
    expect(most).toBe(2);
  });

  test('leaves a slot for normal work while slow bulk work waits', async () => {
    const slow = gate();
    script.does.work = ({ dossier }) => dossier.low && slow.opened;
    const started = await inParallel(10, 1, () => api.start('job', { low: true }, { priority: 'low' }));
    await until(() => script.calls.length === 4);

    expect((await api.run('job')).status).toBe('completed');
    expect(script.calls).toHaveLength(5);
    slow.open();
    for (const { id } of started) await api.completed(id);
  });
});

describe('a callback', async () => {
  await store.db.query('create table public.ledger (case_id uuid unique deferrable initially deferred)');
  const book = (tx, caseId: string) => tx.query('insert into public.ledger values ($1)', [caseId]);
  const rowsOf = async ({ id }) => (await store.db.query('select from public.ledger where case_id = $1', [id])).length;

  test.each([
    ['throws', failing, /Out of order/],
    ['uses a table that is missing', (tx) => tx.query('select from nowhere'), /^[^:]*: relation "nowhere"/],
    ['swallows an SQL error', (tx) => tx.query('select 1/0').catch(() => {}), /aborted/],
    ['breaks a deferred constraint', book, /duplicate key/],
    ['commits', (tx) => tx.query('COMMIT'), /may not end/],
    ['hangs', () => gate().opened, /longer than 2000 ms/],
  ])('that %s leaves neither its row nor the result, and is retried', async (_, fault, message) => {
    script.does.work = ({ caseId, attempt }) =>
      withCallback({ attempt }, async (tx) => {
        await book(tx, caseId);
        if (attempt === 1) await fault(tx, caseId);
      });

    const done = await api.run('job');

    expect([done.status, done.dossier, await rowsOf(done)]).toEqual(['completed', { attempt: 2 }, 1]);
    const [task] = (await api.get(`/v1/tasks?caseId=${done.id}&status=completed`)).items;
    expect(task.lastFailure).toMatchObject({ code: 'CALLBACK_FAILED', message: expect.stringMatching(message) });
  });

  test('keeps its deferred constraints deferred when it shares a commit', async () => {
    const together = gate();
    script.does.work = async ({ caseId }) => {
      if (script.calls.length === 4) together.open();
      await together.opened;
      return withCallback({}, async (tx) => {
        await book(tx, caseId);
        await book(tx, caseId);
        await tx.query('delete from public.ledger where case_id = $1', [caseId]);
      });
    };

    await inParallel(4, 4, () => api.run('job'));

    expect(script.calls.map(({ attempt }) => attempt)).toEqual([1, 1, 1, 1]);
  });

  test('of an inline task is not repeated when the case is paused and then edited', async () => {
    const fork = model('edited')
      .inlineTask('work')
      .exclusive('which')
      .when('${left}')
      .inlineTask('next')
      .userTask('look');
    await api.deploy(fork.from('which').when('${!left}').inlineTask('hasty'));
    script.does.work = async ({ caseId }) => {
      await api.post(`/v1/cases/${caseId}/pause`);
      await api.caseWhen(caseId, ({ pausedBy }) => pausedBy);
      return withCallback({}, (tx) => book(tx, caseId));
    };
    const paused = await api.run('edited', { left: true });

    await api.post(`/v1/cases/${paused.id}/edit`, { dossier: { left: false } });
    await api.post(`/v1/cases/${paused.id}/resume`, {}, waiting);

    expect([script.called(), await rowsOf(paused)]).toEqual([['work', 'next'], 1]);
  });

  test('of an inline task runs only when its whole stretch succeeds', async () => {
    await api.deploy(model('stretch').inlineTask('work').inlineTask('next').exclusive('check').when('${ok}').end());
    script.does.work = ({ caseId }) => withCallback({}, (tx) => book(tx, caseId));

    const stuck = await api.run('stretch');
    expect([stuck.incidents[0].elementId, await rowsOf(stuck)]).toEqual(['check', 0]);
    script.does.next = () => ({ ok: true });
    const mended = await api.post(`/v1/incidents/${stuck.incidents[0].id}/retry`, {}, waiting);

    expect([mended.status, await rowsOf(stuck)]).toEqual(['completed', 1]);
  });
});

test('a stretch whose way has changed under its handlers runs again', async () => {
  const fork = model('changing').inlineTask('work').exclusive('which').when('${left}').inlineTask('next').end();
  await api.deploy(fork.from('which').when('${!left}').inlineTask('hasty').end('other'));
  script.does.work = async ({ caseId, attempt }) => {
    if (attempt > 1) return;
    await api.post(`/v1/cases/${caseId}/edit`, { dossier: { left: false } });
    await api.caseWhen(caseId, ({ dossier }) => !dossier.left);
  };

  const done = await api.run('changing', { left: true });

  expect([done.status, script.called()]).toEqual(['completed', ['work', 'next', 'work', 'hasty']]);
});
