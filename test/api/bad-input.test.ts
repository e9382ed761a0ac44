import { afterAll, expect, test } from 'vitest';
import { model } from '../engine/model-builder.js';
import { taskAt } from '../support/api.js';
import { startVerified } from '../support/verified.js';

const results = {
  nul: () => ({ note: 'a\0b' }),
  nan: () => ({ total: Number.NaN }),
  bigint: () => ({ cents: 1n }),
  list: () => [1],
  huge: () => ({ scan: 'x'.repeat(600_000) }),
  thrown: () => Promise.reject('a\0string'),
};
const { api, stop } = await startVerified({ tasks: { work: ({ dossier }) => results[dossier.kind]() } });
afterAll(stop);
await api.deploy(model('claim').userTask('review'));
await api.deploy(model('job').serviceTask('work'));

const claim = (dossier: string) => `{"type":"claim","dossier":${dossier}}`;

test.each([
  ['an unknown type', '{"type":"clam"}', 404, 'CASE_TYPE_NOT_FOUND', /"clam"/],
  ['no body', '', 400, 'REQUEST_INVALID', /must have "type"/],
  ['a misspelt field', '{"type":"claim","dosier":{}}', 400, 'REQUEST_INVALID', /may not have "dosier"/],
  ['a list as the dossier', claim('[]'), 400, 'REQUEST_INVALID', /body\.dossier/],
  ['broken JSON', '{"type":', 400, 'BODY_MALFORMED', /not JSON/],
  ['Latin-1', Buffer.from(claim('{"a":"é"}'), 'latin1'), 400, 'BODY_MALFORMED', /utf-8/i],
  ['NUL in a value', claim('{"a":{"b":["\\u0000"]}}'), 400, 'DATA_NOT_STORABLE', /dossier\.a\.b\.0 contains a NUL/],
  ['NUL in a key', claim('{"\\u0000":1}'), 400, 'DATA_NOT_STORABLE', /NUL/],
  ['NUL in the business key', '{"type":"claim","businessKey":"\\u0000"}', 400, 'DATA_NOT_STORABLE', /businessKey/],
  ['half a character', claim('{"a":"\\ud83d"}'), 400, 'DATA_NOT_STORABLE', /surrogate/],
  ['a number that would be rounded', claim('{"id":12345678901234567890}'), 400, 'DATA_NOT_STORABLE', /digits/],
  ['deep nesting', claim(`{"a":${'['.repeat(50_000)}${']'.repeat(50_000)}}`), 400, 'DATA_NOT_STORABLE', /64 levels/],
  ['a large dossier', claim(`{"a":"${'x'.repeat(600_000)}"}`), 413, 'DATA_TOO_LARGE', /limit is 524288/],
])('a start with %s is refused', async (_, body, status, code, detail) => {
  expect(await api.call('POST', '/v1/cases', body)).toMatchObject({
    status,
    headers: { 'content-type': expect.stringContaining('application/problem+json') },
    body: { status, code, detail: expect.stringMatching(detail), fix: expect.any(String) },
  });
});

test('a body over the limit is refused before it is read', async () => {
  const { status, body } = await api.call('POST', '/v1/cases', '', {
    'content-length': 100_000_000,
    connection: 'close',
  });

  expect([status, body.code]).toEqual([413, 'BODY_TOO_LARGE']);
});

test.each([
  ['/v1/cases/nonsense', 404, 'CASE_NOT_FOUND'],
  [`/v1/cases/${crypto.randomUUID()}/history`, 404, 'CASE_NOT_FOUND'],
  [`/v1/tasks/${crypto.randomUUID()}`, 404, 'TASK_NOT_FOUND'],
  ['/v1/cases?status=open', 400, 'REQUEST_INVALID'],
  ['/v1/cases?cursor=x', 400, 'REQUEST_INVALID'],
  ['/v1/cases?type=%00', 400, 'DATA_NOT_STORABLE'],
  ['/v1/cases/%zz', 400, 'REQUEST_INVALID'],
  ['/v2/cases', 404, 'ROUTE_NOT_FOUND'],
])('GET %s is answered %i', async (path, status, code) => {
  expect(await api.call('GET', path)).toMatchObject({ status, body: { code } });
});

test.each([
  ['an unsupported element', model('m').element('complexGateway', 'tangle').xml(), 'tangle'],
  ['an undeclared pool', model('m').serviceTask('far', { 'caseline:pool': 'moon' }).xml(), 'far'],
  ['a file that was cut off', model('m').end().xml().slice(0, -20), null],
  ['no XML', '{}', null],
  ['nothing', '', null],
])('a deployment of %s is refused', async (_, xml, elementId) => {
  expect(await api.call('POST', '/v1/deployments', xml)).toMatchObject({
    status: 422,
    body: { code: 'MODEL_INVALID', errors: [{ elementId }] },
  });
});

test('a hand-in that would overfill the dossier is refused, and the task stays open', async () => {
  const started = await api.run('claim', { a: 'x'.repeat(300_000) });
  const path = `/v1/tasks/${taskAt(started, 'review').id}/complete`;

  expect((await api.call('POST', path, { dossier: { b: 'x'.repeat(300_000) } })).status).toBe(413);
  expect((await api.call('POST', path, { dossier: { b: 'small' } })).status).toBe(202);
});

test.each([
  ['nul', 'RESULT_NOT_STORABLE', /result\.note contains a NUL/],
  ['nan', 'RESULT_NOT_STORABLE', /"total" is NaN/],
  ['bigint', 'RESULT_NOT_STORABLE', /"cents" is a BigInt/],
  ['list', 'RESULT_NOT_STORABLE', /not an object/],
  ['huge', 'DATA_TOO_LARGE', /limit is 524288/],
  ['thrown', 'HANDLER_FAILED', /string/],
])('a handler whose result is %s makes an incident', async (kind, code, message) => {
  const { incidents } = await api.run('job', { kind });

  expect(incidents).toMatchObject([{ elementId: 'work', code, message: expect.stringMatching(message) }]);
});
