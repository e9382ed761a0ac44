import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { pino } from 'pino';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { PermanentFailure } from '../../sdk/index.js';
import { startDiscarding } from '../../streams/relay/in-process.js';
import { extensions, model, tag } from '../engine/model-builder.js';
import { taskAt, taskPath, waiting } from '../support/api.js';
import { startEmbedded } from '../support/embedded.js';
import { until } from '../support/until.js';

const forAll = { start: { roles: ['outsider', 'case-worker'] } };
const forPersonnel = { read: { groups: ['personnel'] } };
const { api, store, stop } = await startEmbedded({
  tasks: { fail: () => Promise.reject(new PermanentFailure('Secret stack')) },
  rights: {
    permit: forAll,
    expense: forAll,
    dismissal: forPersonnel,
    appeal: forPersonnel,
    tip: { read: {}, start: { users: ['hotline'] }, message: { users: ['hotline'] } },
    order: { start: { roles: ['system'] } },
  },
});
afterAll(stop);

const [ann, bob, clerk, insider, operator, hotline] = await Promise.all([
  api.as('ann', { roles: [] }),
  api.as('bob', { roles: [] }),
  api.as('clerk'),
  api.as('insider', { groups: ['personnel'] }),
  api.as('operator', { roles: ['operator'] }),
  api.as('hotline', { roles: ['system'] }),
]);

const permit = model('permit').parallel('fork').userTask('explain', { 'camunda:candidateUsers': 'ann,clerk' });
permit.from('fork').userTask('review').from('fork').receiveTask('paid');
permit.from('fork').serviceTask('fail', { 'caseline:lock': 'none' });
const dismissal = model('dismissal').parallel('fork').userTask('hear').from('fork').receiveTask('objection');
dismissal.from('fork').serviceTask('fail', { 'caseline:lock': 'none' }).from('fork').call('sub', 'inquiry');
const derived = tag('caseline:metadata', {}, tag('caseline:people', { part: 'applicant', value: '${employee}' }));
for (const each of [
  permit,
  model('inquiry').catchEvent('verdict', { signal: 'verdict' }),
  dismissal,
  model('appeal').startsOn({ message: 'appealed' }).userTask('weigh'),
  model('order').startsOn({ message: 'ordered' }).userTask('pack'),
  model('tip').receiveTask('more').userTask('check'),
  model('expense').raw(extensions(derived)).userTask('approve'),
]) {
  await api.deploy(each);
}

const idsIn = async (who, path: string) => (await who.get(path)).items.map((item) => item.messageId ?? item.id);
const asStaff = ({ id }) => api.caseWhen(id, ({ incidents }) => incidents.length > 0);
const secret = await asStaff(await api.start('dismissal', {}, { businessKey: 'secret' }));

describe('an applicant', () => {
  test('is among the people of the case that they start, and no other outsider sees it', async () => {
    const { id, metadata } = await ann.start('permit', {}, { metadata: { title: 'Shed' } });

    expect(metadata).toEqual({ title: 'Shed', people: { applicant: ['ann'] } });
    expect(await idsIn(ann, '/v1/cases')).toContain(id);
    expect(await idsIn(bob, '/v1/cases')).toEqual([]);
    expect(await ann.verdict('/v1/cases', { type: 'inquiry' })).toBe('403 NOT_ALLOWED');
  });

  test.each([
    { metadata: { people: { applicant: ['bob'] } } },
    { metadata: { labels: { fee: '0' } } },
    { metadata: { links: [{ relation: 'about', caseId: secret.id }] } },
    { businessKey: 'secret' },
  ])('may not start a case with %j', async (forged) => {
    expect(await ann.verdict('/v1/cases', { type: 'permit', ...forged })).toBe('403 NOT_ALLOWED');
  });

  test('must be the one whom the model derives from the dossier', async () => {
    const apply = (employee: unknown) => ann.verdict('/v1/cases', { type: 'expense', dossier: { employee } });

    expect(await Promise.all(['ann', 'bob', ['ann', 'bob'], null].map(apply))).toEqual([
      '201',
      ...Array(3).fill('403 NOT_ALLOWED'),
    ]);
  });

  test('sees their own tasks, and nothing that is for the staff', async () => {
    const whole = await asStaff(await ann.start('permit'));
    await clerk.post(taskPath(whole, 'review', 'start'));

    const seen = await ann.get(`/v1/cases/${whole.id}`, waiting);

    expect(JSON.stringify(await clerk.get(`/v1/cases/${whole.id}`))).toContain('Secret stack');
    expect(seen).toMatchObject({ tasks: [{ elementId: 'explain' }], incidents: [], subscriptions: [], lock: null });
    expect(await idsIn(ann, `/v1/tasks?caseId=${whole.id}`)).toEqual([taskAt(whole, 'explain').id]);
    expect(await ann.verdict(taskPath(whole, 'review', 'complete'))).toBe('404 TASK_NOT_FOUND');
    const { body: locked } = await ann.call('POST', taskPath(whole, 'explain', 'start'));
    expect(locked.code).toBe('CASE_LOCKED');
    expect(JSON.stringify(locked)).not.toMatch(/clerk|review/);
  });

  test("gets their own draft, and not the staff's", async () => {
    const found = await asStaff(await ann.start('permit'));
    const act = (who, verb: string, dossier?: object) => who.post(taskPath(found, 'explain', verb), { dossier });
    const read = (who) => who.get(`/v1/tasks/${taskAt(found, 'explain').id}`);
    await act(clerk, 'start');
    await act(clerk, 'release', { doubt: true });

    expect(await read(clerk)).toMatchObject({ draft: { doubt: true }, draftBy: 'clerk' });
    expect([(await read(ann)).draft, (await act(ann, 'start')).draft]).toEqual([null, null]);
    await act(ann, 'draft', { reason: 'storm' });
    expect((await read(ann)).draft).toEqual({ reason: 'storm' });
  });

  test('who is taken off a case gets nothing more of it, even under an old idempotency key', async () => {
    const apply = () => ann.post('/v1/cases', { type: 'permit' }, { 'idempotency-key': 'once', ...waiting });
    const found = await asStaff(await apply());
    const start = () => ann.call('POST', taskPath(found, 'explain', 'start'), {}, { 'idempotency-key': 'once' });
    expect((await start()).status).toBe(200);

    await clerk.post(`/v1/cases/${found.id}/people`, { remove: { applicant: ['ann'] } });

    expect((await start()).body.code).toBe('TASK_NOT_FOUND');
    expect(await apply()).not.toHaveProperty('dossier');
  });

  test.each(['renew', 'complete'])('who is taken off a case while their %s is on its way is refused', async (verb) => {
    const found = await asStaff(await ann.start('permit'));
    await ann.post(taskPath(found, 'explain', 'start'));
    const queries = vi.spyOn(store.db, 'query');
    onTestFinished(() => queries.mockRestore());
    const headers = { authorization: `Bearer ${ann.token}`, 'content-type': 'application/json' };
    const slow = request(ann.url + taskPath(found, 'explain', verb), { method: 'POST', headers });
    const answer = new Promise((resolve) => slow.on('response', (response) => resolve(json(response))));
    slow.write('{');
    await until(() => queries.mock.calls.some(([sql]) => sql.includes('"isAllowed"')));

    await api.post(`/v1/cases/${found.id}/people`, { remove: { applicant: ['ann'] } });
    slow.end('}');

    expect(await answer).toMatchObject({ code: 'TASK_NOT_FOUND' });
  });

  test('learns no more from HEAD than from GET', async () => {
    const { id } = await ann.start('permit');
    const head = async ({ url, token }) => {
      const headers = { authorization: `Bearer ${token}` };
      const response = await fetch(`${url}/v1/cases/${id}/dossier`, { method: 'HEAD', headers });
      return [response.status, response.headers.has('etag')];
    };

    expect([await head(ann), await head(bob)]).toEqual([
      [200, true],
      [404, false],
    ]);
  });
});

test('a system reads a case without its failures', async () => {
  const { id, incidents } = await asStaff(await api.start('permit'));

  for (const path of [`/v1/cases/${id}`, `/v1/tasks?caseId=${id}`, `/v1/tasks/${incidents[0].taskId}`]) {
    expect(JSON.stringify(await api.get(path)), path).toContain('Secret stack');
    expect(JSON.stringify(await hotline.get(path)), path).not.toContain('Secret stack');
  }
});

describe('a type whose `read` is narrowed', () => {
  test.each([
    '/v1/cases?businessKey=secret',
    `/v1/tasks?caseId=${secret.id}`,
    '/v1/incidents?type=dismissal',
    '/v1/lists/cases?type=dismissal',
    '/v1/lists/tasks?type=dismissal',
  ])('is left out of %s', async (path) => {
    await until(async () => (await idsIn(insider, path)).length > 0);

    expect([await idsIn(clerk, path), await idsIn(operator, path)]).toEqual([[], []]);
  });

  test('is closed for every right that it does not name', async () => {
    expect([
      await clerk.verdict('/v1/cases', { type: 'dismissal' }),
      await clerk.verdict(taskPath(secret, 'hear', 'start')),
      await operator.verdict(`/v1/cases/${secret.id}/cancel`),
      await operator.verdict(`/v1/incidents/${secret.incidents[0].id}/retry`),
      await operator.verdict('/v1/case-types/dismissal/pause'),
      await insider.verdict(`/v1/cases/${secret.id}/cancel`),
    ]).toEqual([
      '403 NOT_ALLOWED',
      '404 TASK_NOT_FOUND',
      '404 CASE_NOT_FOUND',
      '404 INCIDENT_NOT_FOUND',
      '403 NOT_ALLOWED',
      '403 NOT_ALLOWED',
    ]);
  });

  test('is not among the case types, the pauses or the event log, and closes the dead letters', async () => {
    await api.post('/v1/case-types/appeal/pause');
    const textOf = async ({ url, token }, path: string) =>
      (await fetch(url + path, { headers: { authorization: `Bearer ${token}` } })).text();

    for (const path of ['/v1/case-types', '/v1/pauses', '/v1/event-log']) {
      expect(await textOf(api, path), path).toMatch(/dismissal|appeal/);
      expect(await textOf(operator, path), path).not.toMatch(/dismissal|appeal/);
    }
    expect((await operator.call('GET', '/v1/dead-letters')).status).toBe(403);
    await api.post('/v1/case-types/appeal/resume');
  });

  test('is not reached by a message or a signal, however it is aimed', async () => {
    const send = (who, kind: string, body: object) => who.verdict(`/v1/${kind}s`, body);

    expect([
      await send(clerk, 'message', { name: 'objection', caseId: secret.id }),
      await send(clerk, 'message', { name: 'objection', correlationKey: 'secret' }),
      await send(clerk, 'message', { name: 'objection', correlationKey: 'nobody' }),
      await send(clerk, 'signal', { name: 'verdict' }),
      await send(clerk, 'message', { name: 'appealed' }),
    ]).toEqual(['404 CASE_NOT_FOUND', ...Array(4).fill('403 NOT_ALLOWED')]);
    expect([
      await send(clerk, 'message', { name: 'paid', correlationKey: 'nobody' }),
      await send(insider, 'message', { name: 'appealed' }),
    ]).toEqual(['202', '202']);
  });

  test('keeps its messages and their payloads to itself, delivered or not', async () => {
    const send = async (name: string) => (await api.post('/v1/messages', { name, correlationKey: 'kept' })).messageId;
    const [buffered, delivered, open] = [await send('objection'), await send('appealed'), await send('paid')];

    expect(await idsIn(operator, '/v1/messages?correlationKey=kept')).toEqual([open]);
    for (const id of [buffered, delivered]) {
      expect((await operator.call('GET', `/v1/messages/${id}`)).body.code).toBe('MESSAGE_NOT_FOUND');
      expect(await operator.verdict(`/v1/messages/${id}/discard`)).toBe('404 MESSAGE_NOT_FOUND');
    }
  });

  test.each([
    ['cancel-cases', operator, secret.id, 'CASE_NOT_FOUND'],
    ['retry-incidents', operator, secret.incidents[0].id, 'INCIDENT_NOT_FOUND'],
    ['complete-tasks', clerk, taskAt(secret, 'hear').id, 'TASK_NOT_FOUND'],
  ])('is passed over by a batch to %s', async (action, who, id, code) => {
    const count = (caller) => caller.post('/v1/batches', { action, filter: { type: 'dismissal' }, dryRun: true });

    const batch = await who.post('/v1/batches', { action, ids: [id] });

    expect([await count(api), await count(who)]).toEqual([{ count: 1 }, { count: 0 }]);
    const { items } = await who.get(`/v1/batches/${batch.id}/items`);
    expect(items).toMatchObject([{ status: 'refused', code, caseId: null }]);
  });

  test("does not show in the items of somebody else's batch", async () => {
    const { id } = await api.post('/v1/batches', { action: 'cancel-cases', ids: [(await api.start('appeal')).id] });

    expect(await idsIn(api, `/v1/batches/${id}/items`)).toHaveLength(1);
    expect(await idsIn(operator, `/v1/batches/${id}/items`)).toEqual([]);
    expect((await clerk.call('GET', `/v1/batches/${id}`)).body.code).toBe('BATCH_NOT_FOUND');
  });

  test('cannot be linked to, and links to it are left out', async () => {
    const links = [{ relation: 'about', caseId: secret.id }];
    const metadata = { links, labels: { linked: 'yes' } };
    const { id } = await insider.start('permit', {}, { metadata });
    expect((await clerk.get(`/v1/cases/${id}`)).metadata).not.toHaveProperty('links');
    const answers = async (who) =>
      [
        await who.get(`/v1/cases/${id}`),
        await who.get('/v1/cases'),
        await who.post(`/v1/cases/${id}/links`, { add: [{ relation: 'plan', url: 'https://example.org/' }] }),
        await until(
          () => who.get('/v1/lists/tasks?label.linked=yes'),
          ({ items }) => items.length > 0,
        ),
      ].map((answer) => JSON.stringify(answer).includes(JSON.stringify(secret.id)));

    expect(await answers(insider)).toEqual(Array(4).fill(true));
    expect(await answers(clerk)).toEqual(Array(4).fill(false));
    const linking = (who) => who.call('GET', `/v1/cases?linkedTo=${secret.id}`);
    const cancelling = { action: 'cancel-cases', filter: { linkedTo: secret.id }, dryRun: true };
    expect((await linking(insider)).body.items).toMatchObject([{ id }]);
    expect((await linking(clerk)).body.items).toEqual([]);
    expect(await operator.post('/v1/batches', cancelling)).toEqual({ count: 0 });
    const related = (who) => idsIn(who, '/v1/cases?relation=about');
    expect([await related(insider), await related(clerk)]).toEqual([[id], []]);
    const linkTo = (caseId: string) => clerk.verdict(`/v1/cases/${id}/links`, { add: [{ relation: 'see', caseId }] });
    expect(await linkTo(secret.id)).toBe(await linkTo(crypto.randomUUID()));
    expect(await linkTo(secret.id)).not.toBe('200');
  });
});

test('a refusal does not recommend the role that the caller has', async () => {
  const fixFor = async (who) => (await who.call('POST', '/v1/cases', { type: 'order' })).body.fix;

  expect(await fixFor(clerk)).toMatch(/^Your role has it elsewhere/);
  expect(await fixFor(operator)).toMatch(/^These roles have it/);
});

test('a message that would start a case needs the right to start it', async () => {
  const order = (who) => who.verdict('/v1/messages', { name: 'ordered' });

  expect([await order(clerk), await order(hotline)]).toEqual(['403 NOT_ALLOWED', '202']);
});

test('to start a case or send it a message is not to see it, even with Prefer: wait', async () => {
  const started = await hotline.run('tip', {}, { businessKey: 'tip' });
  const sent = await hotline.post('/v1/messages', { name: 'more', correlationKey: 'tip' }, waiting);

  expect(started).not.toHaveProperty('dossier');
  expect(Object.keys(sent)).toEqual(['messageId']);
  expect((await api.get(`/v1/cases/${started.id}`)).tasks).toMatchObject([{ elementId: 'check' }]);
});

test('a dossier comes back as it is, though it looks like an answer', async () => {
  const dossier = { items: [{ caseId: 'x', lastFailure: 'y' }], links: [{ caseId: secret.id }], metadata: 1 };
  const { id } = await ann.start('permit', dossier);

  expect(await ann.get(`/v1/cases/${id}/dossier`)).toEqual(dossier);
});

test('an audit log that is not stored says so, and does not pile up in the outbox', async () => {
  const waitingRecords = () =>
    store.db.query('select from caseline.outbox where topic = $1', [store.topology.audit.name]);
  expect((await api.call('GET', '/v1/audit')).body.code).toBe('AUDIT_NOT_STORED');

  // Its first round is at once. The server's own would take ten seconds.
  await startDiscarding(store, pino()).stop();

  expect(await waitingRecords()).toEqual([]);
});
