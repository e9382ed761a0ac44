import { afterAll, expect, test } from 'vitest';
import { model } from '../engine/model-builder.js';
import { startEmbedded } from '../support/embedded.js';

const { api, stop } = await startEmbedded({}, { CASELINE_AUDIT_STORE: 'true' });
afterAll(stop);
await api.deploy(model('form').userTask('fill'));
const found = await api.run('form');

const inQuery = (path: string) => (time: string) => api.call('GET', `${path}=${encodeURIComponent(time)}`);
const takersOfTime = {
  'the event log': inQuery('/v1/event-log?format=jsonl&status=cancelled&createdFrom'),
  'the audit log': inQuery('/v1/audit?from'),
  'dead letters': inQuery('/v1/dead-letters?createdFrom'),
  'a list': inQuery('/v1/lists/cases?createdFrom'),
  'an API key': (expiresAt) => api.call('POST', '/v1/api-keys', { user: 'guest', expiresAt }),
  'a new task': (dueAt) => api.call('POST', `/v1/cases/${found.id}/tasks`, { name: 'Call', dueAt }),
  'an open task': (dueAt) => api.call('POST', `/v1/tasks/${found.tasks[0].id}/reschedule`, { dueAt }),
};
const usable = ['2090-01-01T00:00:00+15:59', '2090-01-01t00:00:00z', '2090-01-01T00:00:00.123456789Z'];
const unusable = [
  '0000-01-01T00:00:00Z',
  '2090-12-31T23:59:60Z',
  '9999-12-31T23:59:59-10:00',
  '2090-01-01T00:00:00+16:00',
  `2090-01-01T00:00:00.${'1'.repeat(200)}Z`,
];

test.each(Object.entries(takersOfTime))('a time for %s is refused unless it can be stored', async (_, send) => {
  const answers = [];
  for (const time of [...usable, ...unusable]) {
    const { status } = await send(time);
    answers.push(status < 300 ? 'taken' : status);
  }

  expect(answers).toEqual([...usable.map(() => 'taken'), ...unusable.map(() => 400)]);
});

test.each([
  ['has too long a query', `/v1/lists/tasks?search=${'a'.repeat(17_000)}`, {}, 431, 'HEADERS_TOO_LARGE'],
  ['is no valid HTTP', '/v1/cases', { 'content-length': 'many' }, 400, 'REQUEST_INVALID'],
])('a request that %s gets a problem like any other', async (_, path, headers, status, code) => {
  expect(await api.call('GET', path, undefined, headers)).toMatchObject({
    status,
    headers: { 'content-type': 'application/problem+json' },
    body: { status, code, fix: expect.any(String) },
  });
});

test('a misspelt query of the status is refused, and not taken for a brief check', async () => {
  expect(await api.call('GET', '/v1/status?thorogh=true')).toMatchObject({
    status: 400,
    body: { code: 'REQUEST_INVALID', detail: expect.stringContaining('thorogh') },
  });
});

test.each(['relabel', 'people', 'links'])('a request to change the metadata (%s) may have no body', async (verb) => {
  expect((await api.call('POST', `/v1/cases/${found.id}/${verb}`)).status).toBe(200);
});
