import { afterAll, expect, test } from 'vitest';
import { projectOf } from '../../cli/project.js';
import { PermanentFailure } from '../../sdk/index.js';
import { model, NON_INTERRUPTING } from '../engine/model-builder.js';
import { taskPath } from '../support/api.js';
import { startEmbedded } from '../support/embedded.js';
import { clientOf } from '../support/permit.js';
import { until } from '../support/until.js';

const count = { kind: 'count', of: 'tasks' };
const { api, stop } = await startEmbedded({
  tasks: { fail: ({ dossier }) => Promise.reject(new PermanentFailure(`No luck for ${dossier.name}.`)) },
  dashboards: {
    everybody: { title: 'All', widgets: [count] },
    desk: { title: 'Desk', groups: ['desk'], widgets: [count] },
    claim: { title: 'Claim', roles: ['outsider'], caseType: 'claim', widgets: [{ kind: 'part', part: 'timeline' }] },
  },
});
afterAll(stop);
const client = clientOf(api);
const filesOf = (builder) => [{ name: 'model.bpmn', content: builder.xml() }];

test('a path has the flows that were taken, also where others join the same elements, and follows calls', async () => {
  await api.deploy(model('inner').serviceTask('fail').end());
  const outer = model('outer')
    .exclusive('choose')
    .when('${short}')
    .via('shortcut')
    .exclusive('merge')
    .call('call', 'inner')
    .end();
  await api.deploy(outer.from('choose').when('${!short}').via('detour').task('long').to('merge'));

  const [own, called] = (await client.getPath({ id: (await api.run('outer', { short: false })).id })).processes;

  expect(own.flows).toContain('detour');
  expect(own.flows).not.toContain('shortcut');
  expect(own.elements.filter(({ active }) => active)).toEqual([
    { elementId: 'call', active: 1, completed: 0, cancelled: 0, called: 1 },
  ]);
  expect([own.stuck, called.type, called.stuck]).toEqual([[], 'inner', ['fail']]);
  expect((await client.getPath({ id: (await api.run('outer', { short: true })).id })).processes[0].flows).toContain(
    'shortcut',
  );
});

test('a join that has fired holds nobody, on the path and in the statistics', async () => {
  await api.deploy(
    model('joined')
      .parallel('fork')
      .task('one')
      .parallel('join')
      .userTask('review')
      .from('fork')
      .task('two')
      .to('join'),
  );
  const { id } = await api.run('joined');
  await until(async () => (await client.countCaseList({ type: 'joined' })).total === 1);

  const { processes } = await client.getPath({ id });
  const { elements } = await client.getStatistics({ type: 'joined' });

  expect(processes[0].elements.filter(({ active }) => active > 0)).toMatchObject([{ elementId: 'review' }]);
  expect(elements.filter(({ longestMs }) => longestMs > 0)).toMatchObject([{ elementId: 'review' }]);
});

test('incidents are counted by cause, and the statistics say where cases are', async () => {
  await api.deploy(model('counted').userTask('review').serviceTask('fail').end());
  const cases = [
    await api.run('counted', { name: 'Ann' }),
    await api.run('counted', { name: 'Bo' }),
    await api.run('counted'),
  ];
  for (const each of cases.slice(0, 2)) await api.complete(each, 'review');
  await until(async () => (await client.countCaseList({ type: 'counted' })).total === 3);

  expect((await client.countIncidents({ type: 'counted' })).items).toMatchObject([
    { elementId: 'fail', count: 2, message: 'No luck for Ann.' },
  ]);
  const { elements, activeCases } = await client.getStatistics({ type: 'counted' });
  const at = (id: string) => elements.find(({ elementId }) => elementId === id);
  expect([activeCases, at('review'), at('fail')]).toMatchObject([
    3,
    { active: 1, visits: 3, incidents: 0 },
    { active: 2, visits: 2, incidents: 2 },
  ]);
  expect(at('review').meanMs).toBeGreaterThan(0);
  expect(at('start').longestMs).toBe(0);
});

test('locks, parked commands and timers are listed over all cases, page by page', async () => {
  const held = model('held').userTask('review').end().boundary('late', 'review', { duration: 'P1D' }).end('lapsed');
  await api.deploy(held.boundary('noted', 'review', { message: 'note' }, NON_INTERRUPTING));
  const cases = [await api.run('held'), await api.run('held')];
  for (const each of cases) {
    await api.post(taskPath(each, 'review', 'start'));
    await api.message(each, 'note');
  }
  async function all(listing) {
    const items = [];
    for await (const item of listing) if (cases.some(({ id }) => id === item.caseId)) items.push(item);
    return items;
  }
  const each = (fields) => cases.map(({ id }) => ({ caseId: id, ...fields }));

  expect(await all(client.listLocks({ limit: 1 }))).toMatchObject(each({ holder: 'admin', elementId: 'review' }));
  expect(await all(client.listParkedCommands({ limit: 1 }))).toMatchObject(
    each({ name: 'note', reason: 'CASE_LOCKED' }),
  );
  expect(await all(client.listTimers({ limit: 1 }))).toMatchObject(each({ elementId: 'late' }));
  expect(await all(client.listTimers({ before: new Date().toISOString() }))).toEqual([]);
  expect(await all(client.listLocks({ before: cases[0].createdAt }))).toEqual([]);
});

test("a wait for a revision ends when the case changes, and the lists' revision tells nothing of cases out of sight", async () => {
  await api.deploy(model('watched').userTask('review').end());
  const { id } = await api.run('watched', {}, { metadata: { people: { applicant: ['ann'] } } });
  const applicant = clientOf(await api.as('ann', { roles: [] }));
  const theirs = await applicant.getCaseRevision({ id });
  const { revision } = await client.getCaseRevision({ id });
  expect(await client.getCaseRevision({ id, since: revision }, { wait: 0 })).toEqual({ revision });

  const waiting = client.getCaseRevision({ id, since: revision }, { wait: 300 });
  await client.addComment({ id, text: 'Seen.' });

  expect((await waiting).revision).not.toBe(revision);
  expect(await applicant.getCaseRevision({ id })).toEqual(theirs);
  expect((await client.getListsRevision({ since: '0' }, { wait: 300 })).revision).not.toBe('0');
  expect(await clientOf(await api.as('stranger', { roles: [] })).getListsRevision()).toEqual({ revision: '0' });
});

test('a check finds what a deployment would, and what the project lacks, and stores nothing', async () => {
  const found = await client.checkModels({
    files: filesOf(model('draft').serviceTask('fial').call('call', 'nowhere').end()),
  });
  expect(found.warnings.map(({ code, elementId }) => `${code} ${elementId}`)).toEqual([
    'NO_HANDLER fial',
    'PROCESS_NOT_FOUND call',
  ]);
  expect(
    (await client.checkModels({ files: filesOf(model('draft').serviceTask('fail', { 'caseline:pool': 'gpu' })) }))
      .errors,
  ).toMatchObject([{ code: 'POOL_NOT_DECLARED' }]);
  await expect(client.getCaseType({ type: 'draft' })).rejects.toMatchObject({ status: 404 });
});

test('a simulation calls what is deployed, runs no handler, and refuses a step that does not fit or never ends', async () => {
  await api.deploy(model('callee').serviceTask('fail').end());
  const files = filesOf(model('tried').call('call', 'callee').catchEvent('pause', { duration: 'P1D' }).end());
  const start = { start: 'tried' };

  expect(await client.simulate({ files, steps: [start] })).toMatchObject({
    tasks: [{ taskType: 'fail' }],
    incidents: [],
  });
  expect((await client.simulate({ files, steps: [start, { complete: 'fail' }] })).subscriptions).toMatchObject([
    { kind: 'timer' },
  ]);
  await expect(client.simulate({ files, steps: [start, { complete: 'other' }] })).rejects.toMatchObject({
    code: 'STEP_REFUSED',
  });
  await expect(client.simulate({ files, steps: [{ strat: 'tried' }] })).rejects.toMatchObject({
    code: 'REQUEST_INVALID',
  });
  const endless = filesOf(model('tried').catchEvent('tick', { duration: 'PT1S' }).to('tick'));
  await expect(client.simulate({ files: endless, steps: [start, { advance: 'P9Y' }] })).rejects.toThrow(
    /does not come to rest/,
  );
});

test('each caller gets the dashboards that name them', async () => {
  const idsFor = async (caller) => (await clientOf(caller).listDashboards()).items.map(({ id }) => id);
  expect(await idsFor(await api.as('clerk', { groups: ['desk'] }))).toEqual(['everybody', 'desk']);
  expect(await idsFor(await api.as('applicant', { roles: [] }))).toEqual(['everybody', 'claim']);
});

test.each([
  [{ kind: 'pie' }, /widgets.*kind/],
  [{ ...count, filter: { mien: true } }, /widgets\.0\.filter.*mien/],
  [{ ...count, filter: { sort: 'dueAt' } }, /widgets\.0\.filter.*sort/],
  [{ ...count, kind: 'chart', by: 'colour' }, /widgets\.0\.by must be one of/],
  [{ kind: 'part', part: 'dossier' }, /needs a "caseType"/],
])('the widget %j is refused when the project is loaded', (widget, message) => {
  expect(() => projectOf('.', 'config', { dashboards: { home: { title: 'Home', widgets: [widget] } } })).toThrow(
    message,
  );
});
