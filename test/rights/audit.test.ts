import { afterAll, expect, onTestFinished, test } from 'vitest';
import { Strangers } from '../../api/audit/strangers.js';
import { storeAudit } from '../../store/audit/audit-log.js';
import { pruneAudit } from '../../store/retention/audit.js';
import { model } from '../engine/model-builder.js';
import { columnsWith } from '../records/scan.js';
import { Api, inParallel, waiting } from '../support/api.js';
import { startEmbedded } from '../support/embedded.js';
import { until } from '../support/until.js';

const { api, store, stop } = await startEmbedded(
  {},
  { CASELINE_AUDIT_STORE: 'true', CASELINE_TRUSTED_PROXIES: '127.0.0.1, 10.0.0.0/8' },
);
afterAll(stop);
await api.deploy(model('claim').userTask('review'));
await api.deploy(model('instant').end());
await api.deploy(model('order').receiveTask('paid').userTask('pack'));
const [clerk, outsider] = [await api.as('clerk'), await api.as('outsider', { roles: [] })];

const entries = async (query: string, count = 1) => {
  const page = await until(
    () => api.get(`/v1/audit?${query}`),
    ({ items }) => items.length >= count,
  );
  return page.items.toReversed();
};
const entriesOf = ({ headers }, count?: number) => entries(`requestId=${headers['x-request-id']}`, count);

/** Until the test ends, the outbox refuses audit records. */
async function breakAudit() {
  const { name } = store.topology.audit;
  await store.db.query('delete from caseline.topics where name = $1', [name]);
  const mend = () => store.db.query('insert into caseline.topics values ($1) on conflict do nothing', [name]);
  onTestFinished(async () => void (await mend()));
  return mend;
}

test('a change is recorded with its caller and its case, and so is its repeat', async () => {
  const start = () => clerk.call('POST', '/v1/cases', { type: 'claim' }, { 'idempotency-key': 'k', ...waiting });
  const [first, second] = [await start(), await start()];

  expect(await entriesOf(first)).toEqual([
    {
      id: expect.any(String),
      at: expect.stringMatching(/Z$/),
      requestId: first.headers['x-request-id'],
      address: '127.0.0.1',
      user: 'clerk',
      roles: ['case-worker'],
      signedInWith: 'api-key',
      keyId: (await clerk.get('/v1/me')).keyId,
      operation: 'startCase',
      target: 'claim',
      caseIds: [first.body.id],
      outcome: 'changed',
      code: null,
      count: 1,
    },
  ]);
  expect(await entriesOf(second)).toMatchObject([{ outcome: 'repeated', caseIds: [first.body.id] }]);
});

test.each([
  ['192.0.2.1, 192.0.2.2, 10.1.2.3', '192.0.2.2'],
  ['192.0.2.1:4711', '192.0.2.1'],
  ['[2001:db8::1]:4711', '2001:db8::1'],
  ['anything', '127.0.0.1'],
])('a request that trusted proxies forwarded for %s came from %s', async (forwardedFor, address) => {
  const reply = await api.call('GET', '/v1/me', undefined, { 'x-forwarded-for': forwardedFor });

  expect(await entriesOf(reply)).toMatchObject([{ address }]);
});

test('a list says which cases it showed, and a wait which case a message led to', async () => {
  const { id } = await api.run('order', {}, { businessKey: 'o-1' });
  await api.start('order');

  const listed = await api.call('GET', '/v1/cases?type=order');
  const sent = await api.call('POST', '/v1/messages', { name: 'paid', correlationKey: 'o-1' }, waiting);

  expect(listed.body.items).toHaveLength(2);
  expect(await entriesOf(listed)).toMatchObject([
    { signedInWith: 'admin-token', outcome: 'read', caseIds: listed.body.items.map((each) => each.id) },
  ]);
  expect(await entriesOf(sent, 2)).toMatchObject([
    { outcome: 'changed', caseIds: [] },
    { outcome: 'read', caseIds: [id] },
  ]);
});

test('the event log says which cases it streamed', async () => {
  const { id } = await api.run('claim');

  await (await fetch(`${api.url}/v1/event-log`, { headers: { authorization: `Bearer ${api.token}` } })).text();

  expect(await entries(`operation=exportEventLog&caseId=${id}`)).toMatchObject([{ outcome: 'read' }]);
});

test('a 404 that hides a case is told from one that does not, though the caller cannot tell', async () => {
  const { id, tasks } = await api.run('claim');

  const hidden = await outsider.call('GET', `/v1/tasks/${tasks[0].id}`);
  const absent = await outsider.call('GET', `/v1/tasks/${crypto.randomUUID()}`);

  const code = 'TASK_NOT_FOUND';
  expect(await entriesOf(hidden)).toMatchObject([{ outcome: 'hidden', code, target: tasks[0].id, caseIds: [id] }]);
  expect(await entriesOf(absent)).toMatchObject([{ outcome: 'refused', code, caseIds: [] }]);
});

test('without its record nothing is changed and nothing is shown, but a refusal stands', async () => {
  const { id } = await api.run('claim');
  const mend = await breakAudit();

  const replies = [
    await api.call('POST', '/v1/cases', { type: 'claim', businessKey: 'unrecorded' }),
    await api.call('GET', `/v1/cases/${id}`),
    await api.call('GET', '/v1/event-log'),
    await outsider.call('GET', `/v1/cases/${id}`),
  ];

  expect(replies.map(({ body }) => body.code)).toEqual([...Array(3).fill('INTERNAL_ERROR'), 'CASE_NOT_FOUND']);
  await mend();
  expect((await api.get('/v1/cases?businessKey=unrecorded')).items).toEqual([]);
});

test('records hold no case data, search text or token, and outlast their case', async () => {
  const mark = 'Quayside';
  const more = { businessKey: mark, metadata: { title: mark, labels: { mark } } };
  const { id } = await api.run('instant', { caseId: mark, id: mark, items: [{ caseId: mark }] }, more);
  for (const path of [
    `cases/${id}/dossier`,
    `cases/${mark}`,
    `cases?businessKey=${mark}`,
    `lists/cases?search=${mark}`,
    mark,
  ]) {
    await api.call('GET', `/v1/${path}`);
  }
  await new Api(api.url, mark).call('GET', `/v1/case-types/${mark}`);

  await api.post(`/v1/cases/${id}/erase`);

  await entries(`caseId=${id}&operation=eraseCase`);
  const operations = (await entries(`caseId=${id}&user=admin`)).map(({ operation }) => operation);
  expect(operations.slice(0, 3)).toEqual(['startCase', 'getDossier', 'listCases']);
  for (const text of [mark, api.token, clerk.token]) {
    expect((await columnsWith(store.db, text)).filter((name) => name.startsWith('audit_log'))).toEqual([]);
  }
});

test('a flood without a valid token leaves only its first few records', async () => {
  const stranger = new Api(api.url, 'guessed');

  await inParallel(100, 10, () => stranger.call('GET', '/v1/pauses'));

  await entriesOf(await api.call('GET', '/v1/me'));
  const recorded = await entries('operation=listPauses');
  expect(recorded[0]).toMatchObject({ user: null, outcome: 'refused', code: 'NOT_SIGNED_IN' });
  expect(recorded.length).toBeLessThanOrEqual(20);
});

test('the rest of a flood is counted in one record', async () => {
  const published = [];
  const strangers = new Strangers(async (record) => void published.push(record));

  for (let index = 0; index < 100; index++)
    await strangers.add({ operation: 'getCase', address: `::${index}`, count: 1 });
  await strangers.endWindow();

  expect(published.slice(19)).toMatchObject([{ count: 1 }, { count: 80, operation: 'getCase', address: null }]);
});

test('a record is stored once, found by its time, and deleted after its retention unless its case is on hold', async () => {
  const [like] = await entries('limit=1');
  const daysOld = (days: number) => ({
    ...like,
    id: crypto.randomUUID(),
    user: 'veteran',
    at: Date.now() - days * 864e5,
  });
  const [older, younger] = [daysOld(31), daysOld(29)];
  const between = new Date(Date.now() - 30 * 864e5).toISOString();
  const idsIn = async (query = '') => (await entries(`user=veteran${query}`)).map(({ id }) => id);

  await storeAudit(store.db, [older, younger, older]);
  await storeAudit(store.db, [younger]);

  expect([await idsIn(`&before=${between}`), await idsIn(`&from=${between}`)]).toEqual([[older.id], [younger.id]]);

  const caseId = crypto.randomUUID();
  const held = { ...daysOld(32), caseIds: [crypto.randomUUID(), caseId] };
  await storeAudit(store.db, [held]);
  await store.db.query(`insert into caseline.holds values ($1, $1, 'Appeal', 'admin', now())`, [caseId]);
  for await (const _ of pruneAudit(store.db, 30 * 864e5));
  expect((await idsIn()).sort()).toEqual([held.id, younger.id].sort());

  await store.db.query('update caseline.holds set lifted_at = now() where case_id = $1', [caseId]);
  for await (const _ of pruneAudit(store.db, 30 * 864e5));
  expect(await idsIn()).toEqual([younger.id]);
});
