import { afterAll, describe, expect, test } from 'vitest';
import { model } from '../engine/model-builder.js';
import { inParallel, taskPath } from '../support/api.js';
import { failing, scriptedHandlers } from '../support/scripted-handlers.js';
import { gate, until } from '../support/until.js';
import { startVerified } from '../support/verified.js';

const script = scriptedHandlers({ work: {}, scarce: { concurrency: 1 } });
const env = { CASELINE_BATCH_PAGE_SIZE: '3', CASELINE_MAX_BATCH_ITEMS: '20' };
const { api, store, stop } = await startVerified({ tasks: script.tasks }, env);
afterAll(stop);

async function casesOf(type: string, count: number, taskType = 'work') {
  await api.deploy(model(type).userTask('confirm', { 'camunda:assignee': '${who}' }).serviceTask(taskType).end());
  return inParallel(count, 1, (index) => api.run(type, { who: index === 0 ? 'clerk' : 'other' }));
}

const batchWhen = ({ id }, condition) => until(() => api.get(`/v1/batches/${id}`), condition);
const runBatch = async (order, who = api) =>
  batchWhen(await who.post('/v1/batches', order), ({ status }) => status === 'completed');
const itemsOf = async ({ id }) => (await api.get(`/v1/batches/${id}/items`)).items;

test('a batch completes the tasks that its filter matches, in the bulk lane, after a dry run', async () => {
  const cases = await casesOf('renewal', 7);
  const [bystander] = await casesOf('bystander', 1);
  const order = { action: 'complete-tasks', filter: { type: 'renewal' }, dossier: { confirmed: true } };

  expect(await api.post('/v1/batches', { ...order, dryRun: true })).toEqual({ count: 7 });
  expect((await api.get('/v1/batches')).items).toEqual([]);
  const batch = await runBatch(order);

  expect(batch).toMatchObject({ total: 7, counts: { applied: 7, pending: 0, refused: 0 }, createdBy: 'admin' });
  for (const { id } of cases) expect((await api.completed(id)).dossier.confirmed).toBe(true);
  const { items } = await api.get('/v1/tasks?type=renewal&kind=automatic&status=completed');
  expect(items.map(({ lane }) => lane)).toEqual(Array(7).fill('bulk'));
  expect((await api.get(`/v1/cases/${bystander.id}`)).tasks).toHaveLength(1);
});

test('each item has its own result, and a person completes only what is theirs', async () => {
  const [own, foreign, done] = await casesOf('mixed', 3);
  const [started] = await casesOf('mixed', 1);
  await api.complete(done, 'confirm');
  await api.post(taskPath(started, 'confirm', 'start'));
  const clerk = await api.as('clerk');
  const ids = [
    ...[own, foreign, done, started].map(({ tasks }) => tasks[0].id),
    'ffffffff-ffff-4fff-8fff-ffffffffffff',
  ];

  expect(
    await clerk.post('/v1/batches', { action: 'complete-tasks', filter: { type: 'mixed' }, dryRun: true }),
  ).toEqual({ count: 1 });
  const batch = await runBatch({ action: 'complete-tasks', ids: [...ids, ids[0]] }, clerk);

  expect((await itemsOf(batch)).map(({ id, status, code }) => [id, code ?? status])).toEqual(
    ['applied', 'NOT_ALLOWED', 'TASK_NOT_OPEN', 'TASK_STARTED', 'TASK_NOT_FOUND'].map((result, index) => [
      ids[index],
      result,
    ]),
  );
  expect(await api.story(own, /TaskCompleted/)).toContain('TaskCompleted confirm clerk');
});

test('an item waits for the lock like any other command', async () => {
  await api.deploy(model('shared').parallel('fork').userTask('a').from('fork').userTask('b'));
  const found = await api.run('shared');
  await api.post(taskPath(found, 'a', 'start'));
  const batch = await api.post('/v1/batches', {
    action: 'complete-tasks',
    filter: { caseId: found.id, elementId: 'b' },
  });
  await api.caseWhen(found.id, ({ parked }) => parked.length === 1);
  expect(await api.get(`/v1/batches/${batch.id}`)).toMatchObject({ status: 'running', counts: { sent: 1 } });

  expect((await api.complete(found, 'a')).status).toBe('completed');
  expect((await batchWhen(batch, ({ status }) => status === 'completed')).counts.applied).toBe(1);
});

test('a batch sends a page only when the last has drained, and can be paused, resumed and cancelled', async () => {
  await casesOf('slow', 12, 'scarce');
  let slow = gate();
  script.does.scarce = () => slow.opened;
  const batch = await api.post('/v1/batches', { action: 'complete-tasks', filter: { type: 'slow' } });
  const steer = (verb: string) => api.post(`/v1/batches/${batch.id}/${verb}`);
  const untilCompleted = (count: number) =>
    until(async () => (await api.get('/v1/cases?type=slow&status=completed')).items.length === count);
  // The sender takes running batches in order, so when a younger one has ended, this one has had its turn.
  const aRoundLater = () =>
    runBatch({ action: 'cancel-cases', ids: [] }).then(() => api.get(`/v1/batches/${batch.id}`));

  await until(() => script.calls.length);
  expect((await aRoundLater()).counts).toMatchObject({ applied: 3, pending: 9 });

  await steer('pause');
  slow.open();
  await untilCompleted(3);
  expect(await aRoundLater()).toMatchObject({ status: 'paused', counts: { pending: 9 } });

  slow = gate();
  await steer('resume');
  await batchWhen(batch, ({ counts }) => counts.applied === 6);
  await steer('cancel');
  slow.open();
  await untilCompleted(6);
  expect(await aRoundLater()).toMatchObject({ status: 'cancelled', counts: { applied: 6, pending: 6 } });
  expect(await api.verdict(`/v1/batches/${batch.id}/resume`)).toBe('409 BATCH_ENDED');
});

test('a batch is cancelled when its key is revoked, and keeps no data', async () => {
  await casesOf('leaked', 6, 'scarce');
  const slow = gate();
  script.does.scarce = () => slow.opened;
  const holder = await api.as('intruder', { roles: ['admin'] });
  const order = { action: 'complete-tasks', filter: { type: 'leaked' }, dossier: { account: 'BE71' } };
  const batch = await holder.post('/v1/batches', order);
  await batchWhen(batch, ({ counts }) => counts.applied === 3);

  await api.post(`/v1/api-keys/${(await holder.get('/v1/me')).keyId}/revoke`);
  slow.open();

  const ended = await batchWhen(batch, ({ status }) => status !== 'running');
  expect(ended).toMatchObject({ status: 'cancelled', counts: { applied: 3, pending: 3 } });
  expect(
    await store.db.query(`select id from caseline.batches where ended_at is not null and dossier <> '{}'`),
  ).toEqual([]);
});

test('batches retry incidents and cancel cases', async () => {
  await api.deploy(model('job').serviceTask('work').userTask('look'));
  script.does.work = failing;
  const cases = await inParallel(4, 4, () => api.run('job'));
  script.does = {};

  const retried = await runBatch({ action: 'retry-incidents', filter: { code: 'HANDLER_FAILED' } });
  for (const { id } of cases) await api.caseWhen(id, ({ tasks }) => tasks[0]?.elementId === 'look');
  const cancelled = await runBatch({ action: 'cancel-cases', filter: { type: 'job', status: 'active' } });

  expect([retried.counts.applied, cancelled.counts.applied]).toEqual([4, 4]);
  expect((await api.get('/v1/cases?type=job&status=cancelled')).items).toHaveLength(4);
});

test('a retry that fails again at once counts as failed', async () => {
  await api.deploy(model('fork').exclusive('check').when('${missing}').end());
  await api.run('fork');

  const batch = await runBatch({ action: 'retry-incidents', filter: { type: 'fork' } });

  expect(await itemsOf(batch)).toMatchObject([{ status: 'failed', code: 'CONDITION_FAILED' }]);
});

describe('a batch is refused', () => {
  test.each([
    [{ action: 'cancel-cases' }, /either "filter" or "ids"/],
    [{ action: 'cancel-cases', filter: {}, ids: [] }, /either "filter" or "ids"/],
    [{ action: 'cancel-cases', filter: { elementId: 'x' } }, /cannot filter by "elementId"/],
    [{ action: 'cancel-cases', filter: { tpye: 'x' } }, /may not have "tpye"/],
    [{ action: 'cancel-cases', filter: { status: 'completed' } }, /only on what is active/],
    [{ action: 'retry-incidents', filter: {}, dossier: {} }, /takes no dossier/],
  ])('for %j', async (order, detail) => {
    expect(await api.call('POST', '/v1/batches', order)).toMatchObject({
      status: 400,
      body: { detail: expect.stringMatching(detail) },
    });
  });

  test('when it has too many items', async () => {
    await casesOf('many', 21);

    expect(await api.verdict('/v1/batches', { action: 'cancel-cases', filter: { type: 'many' } })).toBe(
      '413 BATCH_TOO_LARGE',
    );
  });
});
