import { afterAll, describe, expect, test } from 'vitest';
import { model } from '../engine/model-builder.js';
import { taskAt, taskPath, waiting } from '../support/api.js';
import { failing, scriptedHandlers } from '../support/scripted-handlers.js';
import { gate, until } from '../support/until.js';
import { startVerified } from '../support/verified.js';

const script = scriptedHandlers({ work: {}, first: {}, second: {} });
const { api, stop } = await startVerified({ tasks: script.tasks });
afterAll(stop);
const operator = await api.as('operator', { roles: ['operator'] });
const repair = (path: string, body = {}) => operator.post(path, body, waiting);
const onCase = ({ id }, verb: string, body = {}) => repair(`/v1/cases/${id}/${verb}`, body);

await api.deploy(model('job').serviceTask('work').end());
await api.deploy(model('form').userTask('fill').serviceTask('work').end());
await api.deploy(
  model('claim')
    .parallel('fork')
    .userTask('fill')
    .exclusive('check')
    .when('${amount > 0}')
    .end()
    .from('fork')
    .userTask('other')
    .from('fork')
    .receiveTask('note'),
);

describe('after a failure that follows a form', () => {
  const stuckClaim = async () => api.complete(await api.run('claim'), 'fill', { name: 'kept' });

  test('later commands wait behind the incident, until the dossier is mended and it is retried', async () => {
    const stuck = await stuckClaim();
    await api.message(stuck, 'note');
    const behind = await api.complete(stuck, 'other', { more: 1 });
    expect(behind.parked).toMatchObject([{ reason: 'BEHIND_INCIDENT' }, { reason: 'BEHIND_INCIDENT' }]);

    await onCase(stuck, 'edit', { dossier: { amount: 5 } });
    const mended = await repair(`/v1/incidents/${stuck.incidents[0].id}/retry`);

    expect(mended).toMatchObject({ status: 'completed', dossier: { name: 'kept', amount: 5, more: 1 } });
    expect(await api.story(stuck, /Edited|Resolved/)).toEqual([
      'DossierEdited operator',
      'IncidentResolved check operator',
    ]);
    expect(await operator.verdict(`/v1/incidents/${stuck.incidents[0].id}/retry`)).toBe('409 INCIDENT_RESOLVED');
  });

  test('a parked command can be discarded, and a discarded form becomes the draft', async () => {
    const stuck = await stuckClaim();
    await api.message(stuck, 'note');
    const { parked } = await api.complete(stuck, 'other', { more: 1 });

    for (const { id } of parked) await onCase(stuck, `commands/${id}/discard`);

    expect(await api.get(`/v1/cases/${stuck.id}`)).toMatchObject({ parked: [], lock: null });
    expect(await api.get(`/v1/tasks/${taskAt(stuck, 'other').id}`)).toMatchObject({
      status: 'open',
      draft: { more: 1 },
    });
    expect(await api.story(stuck, /Discarded/)).toEqual(Array(2).fill('CommandDiscarded operator'));
    const discarding = (commandId: string) => operator.verdict(`/v1/cases/${stuck.id}/commands/${commandId}/discard`);
    expect(await discarding(parked[0].id)).toBe('404 COMMAND_NOT_FOUND');
    expect(await discarding('no-id')).toBe('404 COMMAND_NOT_FOUND');
    expect(await discarding(stuck.incidents[0].commandId)).toBe('409 COMMAND_NEEDED');
  });

  test('the case can be cancelled, though it is also locked and paused', async () => {
    const stuck = await stuckClaim();
    await api.post(taskPath(stuck, 'other', 'start'));
    await api.message(stuck, 'note');
    await onCase(stuck, 'pause');

    const cancelled = await onCase(stuck, 'cancel');

    expect(cancelled).toMatchObject({
      status: 'cancelled',
      tasks: [],
      incidents: [],
      parked: [],
      subscriptions: [],
      lock: null,
      pausedBy: null,
    });
    expect(await api.story(stuck, /CaseCancelled/)).toEqual(['CaseCancelled operator']);
    expect(await operator.verdict(`/v1/cases/${stuck.id}/cancel`)).toBe('409 CASE_NOT_ACTIVE');
  });
});

test('a parked command that cannot be applied becomes its own incident, and the form before it is kept', async () => {
  const claim = await api.run('claim', { amount: 1 });
  await api.post(taskPath(claim, 'fill', 'start'));
  await api.message(claim, 'note', { a: 'x'.repeat(300_000) });

  const after = await api.complete(claim, 'fill', { b: 'x'.repeat(300_000) });

  expect(Object.keys(after.dossier).sort()).toEqual(['amount', 'b']);
  expect(after.incidents).toMatchObject([{ code: 'DATA_TOO_LARGE' }]);
  expect((await onCase(claim, `commands/${after.incidents[0].commandId}/discard`)).incidents).toEqual([]);
});

describe('a result can be supplied', () => {
  test('for a queued task', async () => {
    script.does.work = failing;
    const stuck = await api.run('job');

    const mended = await repair(taskPath(stuck, 'work', 'supply'), { dossier: { paid: 'by hand' } });

    expect(mended).toMatchObject({ status: 'completed', dossier: { paid: 'by hand' }, incidents: [] });
    expect(await api.story(stuck, /Supplied/)).toEqual(['ResultSupplied work operator']);
  });

  test('for an inline task that nobody serves, but not for a gateway', async () => {
    await api.deploy(model('orphan').inlineTask('nobody').exclusive('check').when('${ok}').end());
    const unserved = await api.run('orphan');
    const supply = taskPath(unserved, 'nobody', 'supply');

    expect((await repair(supply, { dossier: { other: 1 } })).incidents).toMatchObject([{ elementId: 'check' }]);
    expect(await operator.verdict(supply, { dossier: { ok: true } })).toBe('400 REQUEST_INVALID');
  });

  test('for the inline task that failed, whose stretch then runs without its handler', async () => {
    await api.deploy(model('inline').inlineTask('first').inlineTask('second').inlineTask('work').end());
    script.does = { first: () => ({ a: 1 }), second: failing, work: ({ dossier }) => ({ sum: dossier.a + dossier.b }) };
    const stuck = await api.run('inline');
    script.calls = [];

    const mended = await repair(`/v1/tasks/${stuck.incidents[0].taskId}/supply`, { dossier: { b: 2 } });

    expect(mended).toMatchObject({ status: 'completed', dossier: { sum: 3 } });
    expect(script.called()).toEqual(['first', 'work']);
  });
});

test.each([
  ['unlock', (claim) => `/v1/cases/${claim.id}/unlock`],
  ['reopen', (claim) => taskPath(claim, 'fill', 'reopen')],
])('%s takes a task from a person, and what was parked runs', async (_, pathOf) => {
  const claim = await api.run('claim');
  await api.post(taskPath(claim, 'fill', 'start'));
  await api.message(claim, 'note', { noted: true });

  const after = await repair(pathOf(claim));

  expect(after).toMatchObject({ lock: null, parked: [], dossier: { noted: true } });
  expect(await api.story(claim, /Reopened/)).toEqual(['TaskReopened fill operator']);
});

test('unlocking a case ends the running attempt, whose result would come from a stale dossier', async () => {
  const slow = gate();
  script.does.work = ({ attempt }) => (attempt === 1 ? slow.opened.then(() => ({ by: 'first' })) : { by: 'second' });
  const job = await api.start('job');
  await until(() => script.calls.length);

  await onCase(job, 'unlock');
  slow.open();

  await until(async () => (await api.story(job, /ResultRefused/)).length);
  expect((await api.completed(job.id)).dossier).toEqual({ by: 'second' });
});

describe('a pause', () => {
  test('of a case takes the form of its holder, and applies it after the resume', async () => {
    const form = await api.run('form');
    await api.post(taskPath(form, 'fill', 'start'));
    await onCase(form, 'pause');

    const held = await api.complete(form, 'fill', { name: 'kept' });

    expect(held).toMatchObject({ pausedBy: 'operator', parked: [{ type: 'CompleteTask', reason: 'CASE_PAUSED' }] });
    expect(await onCase(form, 'resume')).toMatchObject({ status: 'completed', dossier: { name: 'kept' } });
    expect(await api.story(form, /^Case(Paused|Resumed)/)).toEqual(['CasePaused operator', 'CaseResumed operator']);
  });

  test.each([
    ['/v1/case-types/job', 'CASE_TYPE_PAUSED'],
    ['/v1/task-types/work', 'TASK_TYPE_PAUSED'],
  ])('of %s holds its tasks, and is in the history of the cases that it held', async (path, reason) => {
    await operator.post(`${path}/pause`);
    const held = await api.run('job');
    expect(held).toMatchObject({ tasks: [{ status: 'waiting' }], parked: [{ reason }], lock: null });
    expect((await api.get('/v1/pauses')).items).toMatchObject([{ pausedBy: 'operator' }]);
    expect(script.calls).toEqual([]);

    await api.post(`${path}/resume`);

    await api.completed(held.id);
    expect(await api.story(held, /^Pause/)).toEqual(['PauseApplied operator', 'PauseLifted admin']);
  });

  test('of a case type keeps people from starting its tasks, and one of an unknown type is refused', async () => {
    const claim = await api.run('claim');
    await operator.post('/v1/case-types/claim/pause');

    expect(await api.verdict(taskPath(claim, 'fill', 'start'))).toBe('409 CASE_PAUSED');
    expect((await api.get(`/v1/cases/${claim.id}`)).typePausedBy).toBe('operator');
    expect(await operator.verdict('/v1/task-types/wrok/pause')).toBe('404 TASK_TYPE_NOT_FOUND');
    expect(await operator.verdict('/v1/case-types/clam/pause')).toBe('404 CASE_TYPE_NOT_FOUND');
  });
});

test('a caller who waits is told when a repair is refused only once its turn comes', async () => {
  await api.deploy(model('late').userTask('go').inlineTask('first').userTask('dropped'));
  const held = gate();
  script.does.first = () => held.opened;
  const found = await api.run('late');
  const { id } = found;
  await api.post(taskPath(found, 'go', 'complete'));
  await api.caseWhen(id, ({ tasks }) => tasks[0]?.status === 'started');
  await api.deploy(model('late').userTask('go').inlineTask('first').userTask('added'));

  const answer = operator.call('POST', `/v1/cases/${id}/migrate`, {}, waiting);
  await api.caseWhen(id, ({ parked }) => parked.length > 0);
  held.open();

  expect((await answer).body).toMatchObject({
    status: 409,
    code: 'COMMAND_REFUSED',
    detail: expect.stringContaining('MIGRATION_REFUSED'),
  });
  expect(await onCase(found, 'pause')).toMatchObject({ version: 1, pausedBy: 'operator' });
});
