import { afterAll, describe, expect, test } from 'vitest';
import { model } from '../engine/model-builder.js';
import { taskAt, taskPath, waiting } from '../support/api.js';
import { until } from '../support/until.js';
import { startVerified } from '../support/verified.js';

const { api, store, stop } = await startVerified();
afterAll(stop);

describe('a step that the database refuses', async () => {
  await store.db.query(`alter table caseline.tasks add constraint no_poison check (assignee <> 'poison')`);
  const assigned = { 'camunda:assignee': '${who}' };

  test('after a timer becomes an incident, which a retry replaces and never doubles', async () => {
    await api.deploy(model('timed').catchEvent('due', { duration: 'PT0S' }).userTask('next', assigned));
    const { id } = await api.start('timed', { who: 'poison' });
    const retry = ({ incidents }) => api.post(`/v1/incidents/${incidents[0].id}/retry`, {}, waiting);

    const again = await retry(await api.caseWhen(id, ({ incidents }) => incidents.length > 0));
    expect(again.incidents).toMatchObject([{ code: 'COMMAND_FAILED', message: expect.stringContaining('no_poison') }]);

    await api.post(`/v1/cases/${id}/edit`, { dossier: { who: 'clerk' } });
    expect(await retry(again)).toMatchObject({ incidents: [], tasks: [{ assignee: 'clerk' }] });
  });

  test('in a case that a message starts leaves the message unmatched, and the case before it unharmed', async () => {
    await api.deploy(model('opened').startsOn({ message: 'open' }).userTask('next', assigned).end());
    const open = (who) => api.post('/v1/messages', { name: 'open', correlationKey: 'k', payload: { who } }, waiting);
    expect(await open('poison')).toMatchObject({ status: 'unmatched', reason: 'START_FAILED' });
    const [first, { messageId }] = [await open('admin'), await open('poison')];

    expect(await api.complete(first, 'next')).toMatchObject({ status: 'completed', incidents: [] });
    expect(await api.get(`/v1/messages/${messageId}`)).toMatchObject({ status: 'unmatched', reason: 'START_FAILED' });
  });

  test('in a case that a signal starts holds up no later signal', async () => {
    await api.deploy(model('alerted').startsOn({ signal: 'alert' }).userTask('next', assigned));
    for (const who of ['poison', 'poison', 'clerk']) await api.post('/v1/signals', { name: 'alert', payload: { who } });

    const { items } = await until(
      () => api.get('/v1/messages?name=alert'),
      ({ items }) => items[0].status === 'delivered',
    );
    expect(items.map(({ reason }) => reason)).toEqual([null, 'START_FAILED', 'START_FAILED']);
  });

  test('after a message leaves it to be sent again, if the case is cancelled', async () => {
    await api.deploy(model('told').receiveTask('tell').userTask('next', assigned));
    const { id } = await api.message(await api.run('told'), 'tell', { who: 'poison' });
    const fate = async () => (await api.get(`/v1/messages?caseId=${id}`)).items[0];
    expect(await fate()).toMatchObject({ status: 'delivered', reason: 'IN_INCIDENT' });

    await api.post(`/v1/cases/${id}/cancel`, {}, waiting);
    expect(await fate()).toMatchObject({ status: 'unmatched', reason: 'CASE_NOT_ACTIVE' });
  });

  test('is blamed on the parked command that took it, not on the form before it or the message after it', async () => {
    const claim = model('claim').parallel('fork').userTask('form').from('fork').receiveTask('late');
    await api.deploy(claim.from('fork').receiveTask('bad').userTask('next', assigned));
    const found = await api.run('claim');
    await api.post(taskPath(found, 'form', 'start'));
    const { parked } = await api.message(found, 'bad', { who: 'poison' });
    await api.message(found, 'late');

    expect(await api.complete(found, 'form', { form: 'kept' })).toMatchObject({
      dossier: { form: 'kept' },
      lock: null,
      incidents: [{ commandId: parked[0].id }],
      parked: [{ name: 'late', reason: 'BEHIND_INCIDENT' }],
    });
  });
});

test.each([
  ['9999-12-31T23:59:59-05:00', '9999-12-31T23:59:59.999Z'],
  ['0000-01-01', '1000-01-01T00:00:00.000Z'],
])('the date %s is kept as %s', async (given, dueAt) => {
  await api.deploy(
    model('dated')
      .userTask('form', { 'camunda:dueDate': '${given}' })
      .boundary('late', 'form', { date: '${never}' })
      .end(),
  );

  const found = await api.run('dated', { given, never: '9999-12-31T23:59:59-05:00' });

  expect(taskAt(found, 'form').dueAt).toBe(dueAt);
});
