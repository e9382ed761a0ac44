import { afterAll, expect, test } from 'vitest';
import { checked, deployChecked } from '../case-data/models.js';
import { model } from '../engine/model-builder.js';
import { taskAt, taskPath } from '../support/api.js';
import { startEmbedded } from '../support/embedded.js';
import { until } from '../support/until.js';

const grant = { read: { groups: ['office'] }, start: { roles: ['outsider', 'case-worker', 'system'] } };
const { api, stop } = await startEmbedded({ rights: { grant, calling: grant } });
afterAll(stop);

const schema = {
  properties: {
    reason: { type: 'string', readOnly: false },
    approved: { type: 'boolean', readOnly: true },
    lines: { type: 'array', items: { $ref: '#/$defs/line' } },
  },
  $defs: { line: { properties: { 'paid/due': { readOnly: true }, parts: { items: { $ref: '#/$defs/line' } } } } },
};
const forPeople = { 'camunda:candidateUsers': 'ann,neighbour,clerk' };
const asking = checked('grant').userTask('explain', forPeople).userTask('decide');
asking.boundary('up', 'explain', { escalation: 'up' }).end('raised');
asking.boundary('stop', 'explain', { error: 'stop' }).end('stopped');
await deployChecked(api, asking, schema);
await api.deploy(model('hearing').userTask('explain', forPeople));
await deployChecked(api, checked('calling').call('hear', 'hearing'), schema);

const [ann, neighbour, clerk, portal] = await Promise.all([
  api.as('ann', { roles: [] }),
  api.as('neighbour', { roles: ['case-worker'] }),
  api.as('clerk', { groups: ['office'] }),
  api.as('portal', { roles: ['system'], groups: ['office'] }),
]);
const decided = { approved: false, lines: [{ 'paid/due': 1 }] };
const open = (type = 'grant') => api.run(type, decided, { metadata: { people: { applicant: ['ann', 'neighbour'] } } });

test('a start sets read-only fields only for those who work on the type or edit it', async () => {
  const start = (who, dossier: object) => who.call('POST', '/v1/cases', { type: 'grant', dossier });
  const dossier = { reason: 'storm', approved: true, lines: [{}, { parts: [{ 'paid/due': null }] }] };

  const replies = await Promise.all([ann, neighbour, clerk, portal].map((who) => start(who, dossier)));

  expect(replies.map(({ status }) => status)).toEqual([403, 403, 201, 201]);
  expect(replies[0].body.violations.map(({ path }) => path)).toEqual(['/approved', '/lines/1/parts/0/paid~1due']);
  expect((await start(ann, { reason: 'storm', lines: [{}] })).status).toBe(201);
});

test.each([
  ['complete', { dossier: { approved: true } }],
  ['complete', { dossier: { lines: [] } }],
  ['throw-error', { code: 'stop', dossier: { approved: true } }],
  ['escalate', { code: 'up', dossier: { approved: true } }],
])("%s with %j is refused to the case's people, with a role or without", async (verb, body) => {
  const path = taskPath(await open(), 'explain', verb);

  expect([await ann.verdict(path, body), await neighbour.verdict(path, body), await clerk.verdict(path, body)]).toEqual(
    ['403 NOT_ALLOWED', '403 NOT_ALLOWED', '202'],
  );
});

test('a form may send read-only values back as they are', async () => {
  const form = { ...decided, lines: [{ 'paid/due': 1, text: 'Roof' }, {}], reason: 'storm' };

  expect((await ann.complete(await open(), 'explain', form)).dossier).toEqual(form);
});

test('a called process and a batch are no way round', async () => {
  const dossier = { approved: true };
  const ids = [taskAt(await open(), 'explain').id];

  const { id } = await neighbour.post('/v1/batches', { action: 'complete-tasks', ids, dossier });

  expect(await ann.verdict(taskPath(await open('calling'), 'explain', 'complete'), { dossier })).toBe(
    '403 NOT_ALLOWED',
  );
  await until(async () => (await api.get(`/v1/batches/${id}`)).endedAt);
  expect((await api.get(`/v1/batches/${id}/items`)).items).toMatchObject([{ status: 'refused', code: 'NOT_ALLOWED' }]);
});
