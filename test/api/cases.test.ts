import Value from 'typebox/value';
import { afterAll, describe, expect, test } from 'vitest';
import { decision, dmn, table } from '../decisions/dmn-builder.js';
import { model } from '../engine/model-builder.js';
import { Api, inParallel, taskAt, waiting } from '../support/api.js';
import { startVerified } from '../support/verified.js';

const { api, stop } = await startVerified(
  { tasks: { register: () => ({ registered: true }) } },
  { CASELINE_AUDIT_STORE: 'true' },
);
afterAll(stop);
await api.deploy(model('claim').serviceTask('register').userTask('review').end());

describe('a case', () => {
  test('is held by Prefer: wait until a person is needed, and completes with their result', async () => {
    const started = await api.call('POST', '/v1/cases', { type: 'claim', dossier: { a: 1, b: 2 } }, waiting);
    expect(started).toMatchObject({
      status: 201,
      headers: { location: `/v1/cases/${started.body.id}`, 'preference-applied': 'wait=60' },
      body: { status: 'active', dossier: { registered: true }, tasks: [{ elementId: 'review', kind: 'user' }] },
    });

    const path = `/v1/tasks/${started.body.tasks[0].id}/complete`;
    const ended = await api.call('POST', path, { dossier: { b: null } }, waiting);

    expect(ended).toMatchObject({ status: 202, body: { status: 'completed', tasks: [], lock: null } });
    expect(ended.body.dossier).toEqual({ a: 1, b: null, registered: true });
    expect(await api.call('POST', path)).toMatchObject({ status: 409, body: { code: 'TASK_NOT_OPEN' } });
  });

  test('keeps any text as it was sent', async () => {
    const text = `'); drop table caseline.cases; -- \\u0000 $1 "é" 😀 \u2028`;

    const { id } = await api.run('claim', { [text]: text }, { businessKey: text, metadata: { title: text } });

    const found = { businessKey: text, metadata: { title: text }, dossier: { [text]: text } };
    expect(await api.get(`/v1/cases/${id}`)).toMatchObject(found);
    expect((await api.get(`/v1/cases?businessKey=${encodeURIComponent(text)}`)).items).toMatchObject([{ id }]);
  });

  test('that fails after its start has an incident, and is not refused', async () => {
    await api.deploy(model('fork').exclusive('choose').when('${amount > 1}').end());

    const stuck = await api.run('fork');

    expect(stuck).toMatchObject({ status: 'active', incidents: [{ elementId: 'choose', code: 'CONDITION_FAILED' }] });
    expect((await api.get('/v1/incidents?type=fork')).items).toEqual(stuck.incidents);
  });

  test('stays on its model version', async () => {
    await api.deploy(model('versioned').userTask('first').userTask('old'));
    const before = await api.run('versioned');
    const second = model('versioned').userTask('first').userTask('new').xml();

    const statuses = [];
    for (const xml of [second, second, second.replaceAll('\n', '\r\n')])
      statuses.push((await api.call('POST', '/v1/deployments', xml)).status);

    expect(statuses).toEqual([201, 200, 200]);
    const next = async (found) =>
      (await api.post(`/v1/tasks/${taskAt(found, 'first').id}/complete`, {}, waiting)).tasks;
    expect(await next(before)).toMatchObject([{ elementId: 'old' }]);
    expect(await next(await api.run('versioned'))).toMatchObject([{ elementId: 'new' }]);
  });
});

test('a list is read whole through its cursor', async () => {
  await api.deploy(model('listed').userTask('look'));
  const ids = await inParallel(7, 1, async () => (await api.start('listed')).id);

  async function readAll(path: string, cursor = '') {
    const { items, next } = await api.get(`${path}?type=listed&limit=3${cursor}`);
    return next ? [...items, ...(await readAll(path, `&cursor=${next}`))] : items;
  }

  expect((await readAll('/v1/cases')).map(({ id }) => id)).toEqual(ids.toReversed());
  expect((await readAll('/v1/tasks')).map(({ caseId }) => caseId)).toEqual(ids);
});

describe('Idempotency-Key', () => {
  const start = (key: string, body: unknown) => api.call('POST', '/v1/cases', body, { 'idempotency-key': key });

  test('gives every repeat the first reply, whatever the order of its fields', async () => {
    const bodies = ['{"type":"claim","businessKey":"once"}', '{ "businessKey": "once", "type": "claim" }'];

    const replies = await inParallel(10, 5, (index) => start('one', bodies[index % 2]));

    expect(replies.map(({ status, body }) => [status, body])).toEqual(Array(10).fill([201, replies[0].body]));
    expect((await api.get('/v1/cases?businessKey=once')).items).toHaveLength(1);
  });

  test('is refused with another body, but not used up by a refusal', async () => {
    expect((await start('two', { type: 'misspelt' })).status).toBe(404);
    expect((await start('two', { type: 'claim' })).status).toBe(201);
    expect((await start('two', { type: 'claim', dossier: { a: 1 } })).body.code).toBe('IDEMPOTENCY_KEY_REUSED');
  });

  test('lets a hand-in be repeated', async () => {
    const path = `/v1/tasks/${taskAt(await api.run('claim'), 'review').id}/complete`;
    const handIn = () => api.post(path, {}, { 'idempotency-key': 'one' });

    expect(await handIn()).toEqual(await handIn());
  });
});

describe('the OpenAPI document', async () => {
  const { paths } = await api.get('/openapi.json');

  test('describes what the routes answer', async () => {
    await api.post('/v1/deployments', dmn('camunda7', decision('fee', table('FIRST', ['n'], ['fee'], ['-', '1']))));
    await api.deploy(
      model('decided').element('businessRuleTask', 'decide', { 'camunda:decisionRef': 'fee' }).userTask('review'),
    );
    const { id, tasks } = await api.run('decided');
    const batch = await api.post('/v1/batches', { action: 'cancel-cases', ids: [crypto.randomUUID()] });
    await api.post('/v1/case-types/listed/pause');
    await api.as('reader');
    await api.post(`/v1/tasks/${tasks[0].id}/start`);
    await api.message({ id }, 'early');
    const ids = {
      batches: batch.id,
      cases: id,
      decisions: 'fee',
      tasks: tasks[0].id,
      incidents: (await api.get('/v1/incidents')).items[0].id,
    };
    const readable = Object.entries(paths).filter(
      ([path, { get }]) =>
        get?.responses[200]?.content?.['application/json'] && (!/{/.test(path) || ids[path.split('/')[2]]),
    );
    expect(readable.length).toBeGreaterThan(9);

    for (const [path, { get }] of readable) {
      const body = await api.get(path.replace('{id}', ids[path.split('/')[2]]).replace('{decisionId}', ids.decisions));
      expect(Value.Errors(get.responses[200].content['application/json'].schema, body), path).toEqual([]);
    }
  });

  test('has no route without sign-in but the probes', async () => {
    const open = [];
    for (const [path, methods] of Object.entries({ ...paths, '/openapi.json': { get: {} } })) {
      for (const method of Object.keys(methods)) {
        const { status } = await new Api(api.url, 'wrong').call(method, path.replace(/{\w+}/g, 'x'));
        if (status !== 401) open.push(path);
      }
    }

    expect(open).toEqual(['/healthz', '/readyz']);
  });
});
