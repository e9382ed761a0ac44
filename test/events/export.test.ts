import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { DatabaseUnavailable } from '../../store/database/errors.js';
import { model, multiInstance, text } from '../engine/model-builder.js';
import { inParallel, taskPath, waiting } from '../support/api.js';
import { runCli } from '../support/cli.js';
import { startEmbedded } from '../support/embedded.js';
import { temporaryFolder } from '../support/folders.js';

const failedOnce = new Set<string>();
function score({ caseId }) {
  if (failedOnce.has(caseId)) return {};
  failedOnce.add(caseId);
  throw new Error('Not yet.');
}
const { api, store, stop } = await startEmbedded({ tasks: { score } });
afterAll(stop);

const request = (query: string) =>
  fetch(`${api.url}/v1/event-log?${query}`, { headers: { authorization: `Bearer ${api.token}` } });

async function exported(query: string) {
  const lines = (await (await request(`format=jsonl&${query}`)).text()).split('\n');
  return lines.slice(0, -1).map((line) => JSON.parse(line));
}

const storyOf = (rows) =>
  rows.map((row) => `${row['concept:name']} ${row['lifecycle:transition']} ${row['org:resource']}`);

test('the log tells when each task was offered, taken, let go and completed, and by whom', async () => {
  await api.deploy(model('claim').serviceTask('score').userTask('review', { name: 'Review it' }).task('file').end());
  const [ann, bob] = await Promise.all([api.as('ann'), api.as('bob')]);
  const claim = await api.run('claim');
  await ann.post(taskPath(claim, 'review', 'start'));
  await ann.post(taskPath(claim, 'review', 'release'));
  await bob.complete(claim, 'review');

  const rows = await exported('type=claim');

  expect(storyOf(rows)).toEqual([
    'score schedule admin',
    'score start automatic-user',
    'score suspend automatic-user',
    'score resume automatic-user',
    'score complete automatic-user',
    'Review it schedule automatic-user',
    'Review it start ann',
    'Review it suspend ann',
    'Review it resume bob',
    'Review it complete bob',
    'file start bob',
    'file complete bob',
  ]);
  const times = rows.map((row) => row['time:timestamp']);
  expect(times).toEqual(times.toSorted());
  const { items } = await api.get(`/v1/cases/${claim.id}/history`);
  expect(times[6]).toBe(items.find(({ steps }) => steps[0].type === 'TaskStarted').at);
  const completed = await exported('type=claim&elements=all&lifecycle=complete');
  expect(completed.map(({ elementId }) => elementId)).toEqual(['start', 'score', 'review', 'file', 'end']);
});

test('filters choose whole cases', async () => {
  await api.deploy(model('form').userTask('fill'));
  const [early, late] = [await api.run('form'), await api.run('form')];
  await api.post(`/v1/cases/${early.id}/cancel`, {}, waiting);
  const casesIn = async (query) => (await exported(`type=form&${query}`)).map((row) => row['case:concept:name']);

  expect(await casesIn(`createdFrom=${late.createdAt}`)).toEqual([late.id]);
  expect(await casesIn(`createdBefore=${late.createdAt}`)).toEqual([early.id, early.id]);
  expect(storyOf(await exported('type=form&status=cancelled'))).toEqual([
    'fill schedule admin',
    'fill ate_abort admin',
  ]);
});

test('pages lose and repeat nothing, whether they end between cases or inside one', async () => {
  const times = multiInstance({ isSequential: 'true' }, text('loopCardinality', '${n}'));
  await api.deploy(model('many').element('task', 'each', {}, times).end());
  const sizes = [...Array(120).fill(3), 10_000, 10_000, 3];
  const cases = await inParallel(sizes.length, 20, (index) => api.run('many', { n: sizes[index] }));

  const rows = await exported('type=many&lifecycle=complete');

  const visits = new Map(cases.map(({ id }) => [id, new Set()]));
  for (const row of rows) visits.get(row['case:concept:name']).add(row['concept:instance']);
  expect([...visits.values()].map(({ size }) => size)).toEqual(sizes);
  expect(rows).toHaveLength(120 * 3 + 20_003);
});

test('the command writes a CSV file in which formulas are text', async () => {
  await api.deploy(model('sly').userTask('open', { name: '=1+1' }));
  const { id, createdAt } = await api.run('sly', {}, { businessKey: '@SUM(1,2)' });
  const output = join(temporaryFolder(), 'log.csv');

  await runCli(['export', '--type', 'sly', '--output', output], { CASELINE_URL: api.url, CASELINE_TOKEN: api.token });

  expect(readFileSync(output, 'utf8').split('\n')).toEqual([
    expect.stringMatching(/^case:concept:name,concept:name,lifecycle:transition,time:timestamp,org:resource,/),
    `${id},'=1+1,schedule,${createdAt},admin,2,open,userTask,sly,1,sly,"'@SUM(1,2)"`,
    '',
  ]);
});

test.each([
  ['type=clam', 'CASE_TYPE_NOT_FOUND'],
  ['createdFrom=yesterday', 'REQUEST_INVALID'],
  ['createdFrom=2026-02-30T00:00:00Z', 'REQUEST_INVALID'],
  ['format=xml', 'REQUEST_INVALID'],
])('%s is refused', async (query, code) => {
  expect((await api.call('GET', `/v1/event-log?${query}`)).body.code).toBe(code);
});

test('the log is for operators, and the AsyncAPI document for all who have signed in', async () => {
  const clerk = await api.as('clerk');

  expect((await clerk.call('GET', '/v1/event-log')).status).toBe(403);
  expect((await fetch(`${api.url}/asyncapi.json`)).status).toBe(401);
  expect(await clerk.get('/asyncapi.json')).toEqual(JSON.parse((await runCli(['asyncapi'])).stdout));
});

test('the route cuts the connection when the database fails halfway', async () => {
  const { query } = store.db;
  const failing = vi.spyOn(store.db, 'query').mockImplementation((sql, parameters) => {
    if (typeof sql === 'string' && sql.includes('caseline.history')) throw new DatabaseUnavailable('It is gone.');
    return query.call(store.db, sql, parameters);
  });
  onTestFinished(() => failing.mockRestore());

  await expect(request('format=csv').then((response) => response.text())).rejects.toThrow(/terminated|fetch failed/);
});

test('an export that breaks off fails, leaves no file, and spoils what it has printed', async () => {
  const server = createServer((_, response) => {
    response.writeHead(200, { 'content-type': 'text/csv' }).write('a,b\n1,"2', () => response.socket.end());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const env = { CASELINE_URL: `http://127.0.0.1:${server.address().port}`, CASELINE_TOKEN: 'any' };
  const folder = temporaryFolder({ 'log.csv': 'from yesterday' });

  const [toFile, printed] = await Promise.all([
    runCli(['export', '--output', join(folder, 'log.csv')], env),
    runCli(['export'], env),
  ]);

  expect(toFile).toMatchObject({ code: 1, output: expect.stringContaining('is not complete') });
  expect(readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'))).toEqual(['from yesterday']);
  expect(printed).toMatchObject({ code: 1, stdout: expect.stringMatching(/^(a,b\n)?"INCOMPLETE[^"]*$/) });
});

test('an export passes over a case that is deleted while its history is being read', async () => {
  await api.deploy(model('fleeting').task('file').end());
  const [deleted, kept] = [await api.run('fleeting'), await api.run('fleeting')];
  const query = store.db.query.bind(store.db);
  const spy = vi.spyOn(store.db, 'query').mockImplementation(async (sql, parameters) => {
    const rows = await query(sql, parameters);
    if (`${sql}`.includes('from caseline.history'))
      await query('delete from caseline.cases where id = $1', [deleted.id]);
    return rows;
  });
  onTestFinished(() => spy.mockRestore());

  const rows = await exported('type=fleeting&lifecycle=complete');

  expect(rows.map((row) => row['case:concept:name'])).toEqual([kept.id]);
});
