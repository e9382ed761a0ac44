import { afterAll, describe, expect, test } from 'vitest';
import { stepRecordsOf } from '../../store/events/case-events.js';
import { readEntries } from '../../store/events/history-pages.js';
import { extensions, type ModelBuilder, model, tag } from '../engine/model-builder.js';
import { taskAt, taskPath, waiting } from '../support/api.js';
import { failing, scriptedHandlers } from '../support/scripted-handlers.js';
import { gate, until } from '../support/until.js';
import { startVerified } from '../support/verified.js';

const script = scriptedHandlers({ work: {}, mended: {} });
const { api, store, stop } = await startVerified({ tasks: script.tasks });
afterAll(stop);
const operator = await api.as('operator', { roles: ['operator'] });
const onCase = ({ id }, verb: string, body = {}) => operator.post(`/v1/cases/${id}/${verb}`, body, waiting);
const refusalOf = async ({ id }, verb: string, body = {}) =>
  (await operator.call('POST', `/v1/cases/${id}/${verb}`, body)).body;
const openIn = ({ tasks }) => tasks.map(({ elementId }) => elementId);
const work = { 'camunda:topic': 'work' };

let types = 0;
/** A case at rest on the first of these versions of a new type, with all of them deployed. */
async function caseOn(first: (start: ModelBuilder) => ModelBuilder, ...later: (typeof first)[]) {
  const type = `type${++types}`;
  await api.deploy(first(model(type)));
  const found = await api.run(type);
  for (const draw of later) await api.deploy(draw(model(type)));
  return found;
}

const timed = (id: string, name: string, duration: string) => (start: ModelBuilder) =>
  start
    .userTask('intake', { name: `${name} intake` })
    .userTask(id, { name })
    .end()
    .boundary('late', id, { duration });

describe('a migration', () => {
  const mapping = { review: 'check' };
  const inReview = async () =>
    api.complete(await caseOn(timed('review', 'Old', 'P1D'), timed('check', 'New', 'P9D')), 'intake', { seen: true });

  test('leaves a person their open form and a timer its time, and can be taken back', async () => {
    const found = await inReview();
    const clerk = await api.as('clerk');
    await clerk.post(taskPath(found, 'review', 'start'));
    const before = await api.get(`/v1/cases/${found.id}`);

    const migrated = await onCase(found, 'migrate', { mapping });
    expect(migrated).toMatchObject({ version: 2, subscriptions: before.subscriptions, lock: { holder: 'clerk' } });
    expect(migrated.tasks).toEqual([{ ...before.tasks[0], elementId: 'check' }]);

    const back = await onCase(found, 'migrate', { version: 1, mapping: { check: 'review' } });
    expect([back.version, back.tasks]).toEqual([1, before.tasks]);
    expect((await clerk.complete(found, 'review')).status).toBe('completed');
  });

  test('has a dry run, which changes nothing and gives the same obstacles', async () => {
    const found = await inReview();
    const { obstacles } = await onCase(found, 'migrate', { dryRun: true });
    expect(obstacles).toMatchObject([
      { code: 'ELEMENT_UNMAPPED', elementId: 'review', fix: expect.stringMatching(/map/) },
    ]);
    expect(await refusalOf(found, 'migrate')).toMatchObject({ status: 409, code: 'MIGRATION_REFUSED', obstacles });
    expect(await onCase(found, 'migrate', { dryRun: true, mapping })).toEqual({
      obstacles: [],
      status: 'active',
      version: 2,
      waits: [
        { kind: 'task', elementId: 'check', change: 'kept' },
        { kind: 'timer', elementId: 'late', change: 'kept', dueAt: found.subscriptions[0].dueAt },
      ],
    });
    expect(await api.get(`/v1/cases/${found.id}`)).toEqual(found);
    expect(await refusalOf(found, 'migrate', { version: 3 })).toMatchObject({ status: 404, fix: 'Its latest is 2.' });
  });

  test('leaves the past in the words of its own version', async () => {
    const found = await inReview();
    await api.complete(await onCase(found, 'migrate', { mapping }), 'check');
    const read = (part: string) => api.get(`/v1/cases/${found.id}/${part}`);

    expect((await read('timeline')).items.map(({ text }) => text)).toContain(
      'The case was migrated from version 1 to version 2 by operator.',
    );
    expect((await read('trace')).items).toMatchObject([{ path: '/seen', elementName: 'Old intake' }]);
    const [walk] = (await read('path')).processes;
    expect(walk.version).toBe(2);
    expect(walk.elements).toContainEqual({ elementId: 'check', completed: 1, cancelled: 0, active: 0 });
    const { entries } = await readEntries(store.db, store.models, { caseIds: [found.id], sequence: 0 });
    const events = entries.flatMap((entry) => stepRecordsOf(store.models, entry));
    expect(
      events
        .filter(({ type }) => type === 'TaskCreated' || type === 'TaskCompleted')
        .map(({ elementName, processVersion }) => `${elementName} ${processVersion}`),
    ).toEqual(['Old intake 1', 'Old intake 1', 'Old 1', 'New 2']);
    const listed = () => api.get(`/v1/case-types/${found.type}/statistics`);
    const { elements } = await until(listed, ({ timedCases }) => timedCases === 1);
    expect(elements.map(({ elementId }) => elementId)).toEqual(['end']);
  });

  test('tells what it ends in the old version, and what it begins in the new', async () => {
    const inside = (id: string) => (start) => start.subProcess(id, (sub) => sub.userTask('a'), { name: `The ${id}` });
    const found = await caseOn(inside('old'), inside('new'));
    await onCase(found, 'migrate');
    const { entries } = await readEntries(store.db, store.models, { caseIds: [found.id], sequence: 1 });
    expect(stepRecordsOf(store.models, entries[0])).toMatchObject([
      { type: 'ElementCancelled', elementName: 'The old', processVersion: 1 },
      { type: 'CaseMigrated', processVersion: 2 },
      { type: 'ElementEntered', elementName: 'The new', processVersion: 2 },
    ]);
  });

  test('lets an incident be retried on the mended model, and keeps what is parked behind it', async () => {
    const version = (id: string, condition: string) => (start) =>
      start.userTask('fill').exclusive(id).when(condition).receiveTask('note').end();
    const found = await caseOn(version('gate', '${amuont > 0}'), version('check', '${amount > 0}'));
    await api.complete(found, 'fill', { amount: 1 });
    await api.message(found, 'note');

    const { incidents } = await onCase(found, 'migrate', { mapping: { gate: 'check' } });
    expect(incidents).toMatchObject([{ elementId: 'check' }]);
    expect((await api.get(`/v1/cases/${found.id}/path`)).processes[0].stuck).toEqual(['check']);
    await operator.post(`/v1/incidents/${incidents[0].id}/retry`);
    await api.completed(found.id);
  });

  test('takes the result of a worker who claimed the task before it', async () => {
    const release = gate();
    script.does.work = () => release.opened.then(() => ({ done: true }));
    const found = await caseOn(
      (start) => start.userTask('go').serviceTask('old', work),
      (start) => start.userTask('go').serviceTask('new', work).userTask('added'),
    );
    await api.post(taskPath(found, 'go', 'complete'));
    await until(() => script.calls.length);
    await operator.post(`/v1/cases/${found.id}/migrate`, { mapping: { old: 'new' } });
    await api.caseWhen(found.id, ({ version }) => version === 2);
    release.open();
    expect((await api.caseWhen(found.id, (each) => taskAt(each, 'added'))).dossier).toEqual({ done: true });
    expect(script.called()).toEqual(['old']);
  });

  test('waits for an inline stretch that is at work, so that its handler is called once', async () => {
    const release = gate();
    script.does.work = () => release.opened;
    const version = (id: string) => (start) => start.userTask('go').inlineTask(id, work).userTask('next');
    const found = await caseOn(version('old'), version('new'));
    await api.post(taskPath(found, 'go', 'complete'));
    await until(() => script.calls.length);
    await operator.post(`/v1/cases/${found.id}/migrate`, { mapping: { old: 'new' } });
    await api.caseWhen(found.id, ({ parked }) => parked[0]?.type === 'MigrateCase');
    release.open();
    expect(openIn(await api.caseWhen(found.id, ({ version }) => version === 2))).toEqual(['next']);
    expect(script.called()).toEqual(['old']);
  });

  test.each([
    ['an inline task that now has another handler', 'inlineTask', {}],
    ['a queued task that is reset', 'serviceTask', { reset: ['pay'] }],
  ])('runs %s anew', async (_, kind, body) => {
    script.does.work = failing;
    const version = (topic: string) => (start) => start[kind]('pay', { 'camunda:topic': topic }).end();
    const found = await caseOn(version('work'), version('mended'));
    expect(found.incidents).toHaveLength(1);
    expect(await onCase(found, 'migrate', body)).toMatchObject({ status: 'completed', incidents: [] });
    expect(script.calls.at(-1).elementId).toBe('pay');
  });

  test('leaves inline handlers their keys, through renames and when another is put before them', async () => {
    script.does.work = ({ elementId }) => (elementId === 'ship' ? failing() : {});
    const found = await caseOn(
      (start) => start.inlineTask('pay', work).inlineTask('ship', work),
      (start) => start.inlineTask('charge', work).inlineTask('ship', work),
      (start) =>
        start.inlineTask('pay', { 'camunda:topic': 'mended' }).inlineTask('bill', work).inlineTask('send', work).end(),
    );
    const keysOf = (...ids: string[]) =>
      ids.map((id) => script.calls.findLast(({ elementId }) => elementId === id).key);
    const first = keysOf('pay', 'ship');

    await onCase(found, 'migrate', { version: 2, mapping: { pay: 'charge' } });
    await operator.post(`/v1/incidents/${found.incidents[0].id}/retry`, {}, waiting);
    expect(keysOf('charge', 'ship')).toEqual(first);

    await onCase(found, 'migrate', { mapping: { charge: 'bill', ship: 'send' } });
    expect(keysOf('bill', 'send')).toEqual(first);
    // It has the id that another had, and must not pass for that one.
    expect(first).not.toContain(keysOf('pay')[0]);
  });

  test('keeps a result that was supplied for an inline task that is renamed, and no longer the first', async () => {
    script.does.work = failing;
    const found = await caseOn(
      (start) => start.inlineTask('pay.old', work).end(),
      (start) => start.inlineTask('added', { 'camunda:topic': 'mended' }).inlineTask('pay.new', work).end(),
    );
    await onCase(found, 'pause');
    await operator.post(taskPath(found, 'pay.old', 'supply'), { dossier: { given: true } }, waiting);
    await onCase(found, 'migrate', { mapping: { 'pay.old': 'pay.new' } });
    await onCase(found, 'resume');
    expect((await api.completed(found.id)).dossier).toEqual({ given: true });
  });

  test('keeps, as an incident, a result whose error the new version does not catch', async () => {
    const found = await caseOn(
      (start) => start.userTask('ask').boundary('no', 'ask', { error: 'NO' }),
      (start) => start.userTask('ask'),
    );
    await api.post(taskPath(found, 'ask', 'start'));
    await onCase(found, 'pause');
    await api.post(taskPath(found, 'ask', 'throw-error'), { code: 'NO' }, waiting);
    expect((await refusalOf(found, 'migrate', { reset: ['ask'] })).obstacles).toMatchObject([
      { code: 'RESULT_ON_ITS_WAY' },
    ]);
    await onCase(found, 'migrate');
    const { incidents } = await onCase(found, 'resume');
    expect(incidents).toMatchObject([{ code: 'ERROR_NOT_CAUGHT' }]);
    expect(openIn(await onCase(found, `commands/${incidents[0].commandId}/discard`))).toEqual(['ask']);
  });

  test('derives the metadata anew, and holds the dossier to the new schema', async () => {
    const labelled = (name: string) =>
      extensions(tag('caseline:metadata', {}, tag('caseline:label', { name, value: '= area' })));
    await api.deploy(model('plot').raw(labelled('old')).userTask('a'));
    const found = await api.run('plot', { area: 'north' }, { metadata: { labels: { desk: '4' } } });
    const files = new FormData();
    const next = model('plot', { 'caseline:dossierSchema': 'plot.json' }).raw(labelled('new')).userTask('a');
    files.append('file', new Blob([next.xml()]), 'plot.bpmn');
    files.append('file', new Blob(['{"type": "object", "required": ["size"]}']), 'plot.json');
    await fetch(`${api.url}/v1/deployments`, {
      method: 'POST',
      body: files,
      headers: { authorization: `Bearer ${api.token}` },
    });

    expect((await refusalOf(found, 'migrate')).obstacles).toMatchObject([{ code: 'DOSSIER_INVALID' }]);
    const { metadata, dossier } = await onCase(found, 'migrate', { dossier: { size: 3 } });
    expect([metadata.labels, dossier]).toEqual([
      { desk: '4', new: 'north' },
      { area: 'north', size: 3 },
    ]);
  });

  test('reaches a called process, in a batch too', async () => {
    await api.deploy(model('credit').userTask('ask'));
    const found = await caseOn((start) => start.call('check', 'credit').end());
    await api.deploy(model('credit').userTask('query').userTask('score'));
    const order = { action: 'migrate-cases', filter: {}, migration: { process: 'credit', mapping: { ask: 'query' } } };
    expect((await operator.post('/v1/batches', order)).total).toBe(1);

    const migrated = await api.caseWhen(found.id, (each) => taskAt(each, 'query'));
    expect((await operator.post('/v1/batches', { ...order, dryRun: true })).count).toBe(0);
    expect((await api.get(`/v1/cases/${found.id}/path`)).processes).toMatchObject([
      { version: 1, elements: [{}, { elementId: 'check', called: 1 }] },
      { type: 'credit', version: 2, elements: [{}, { elementId: 'query', active: 1 }] },
    ]);
    expect(openIn(await api.complete(migrated, 'query'))).toEqual(['score']);
  });

  test('as a batch says how many would go, and then takes those', async () => {
    await api.deploy(model('many').userTask('a').userTask('b'));
    const [stays, ...go] = [await api.run('many'), await api.run('many'), await api.run('many')];
    await api.complete(stays, 'a');
    await api.deploy(model('many').userTask('a').userTask('c'));
    await api.run('many');
    const order = { action: 'migrate-cases', filter: { type: 'many' }, dossier: { moved: true } };

    expect(await operator.post('/v1/batches', { ...order, dryRun: true })).toMatchObject({
      ...{ count: 3, tried: 3, migratable: 2 },
      obstacles: [{ code: 'ELEMENT_UNMAPPED', elementId: 'b', cases: 1, caseId: stays.id }],
    });
    const { id } = await operator.post('/v1/batches', order);
    await until(async () => (await operator.get(`/v1/batches/${id}`)).status === 'completed');
    expect((await operator.get(`/v1/batches/${id}/items?status=refused`)).items).toMatchObject([
      { id: stays.id, code: 'MIGRATION_REFUSED', detail: expect.stringContaining('"b"') },
    ]);
    expect((await api.get('/v1/cases?type=many&version=1')).items).toMatchObject([{ id: stays.id }]);
    expect(await api.get(`/v1/cases/${go[0].id}`)).toMatchObject({ version: 2, dossier: { moved: true } });
    expect(await operator.verdict('/v1/batches', { action: 'migrate-cases', filter: {} })).toBe('400 REQUEST_INVALID');
  });
});

describe('a move', () => {
  test('takes the task, its timer and the lock from a person, and lets in what was parked', async () => {
    const found = await caseOn((start) =>
      start.userTask('a').receiveTask('note').userTask('b').boundary('late', 'a', { duration: 'P1D' }),
    );
    await api.post(taskPath(found, 'a', 'start'));
    await api.message(found, 'note');
    const move = { cancel: ['a'], start: ['note'], dossier: { why: 'skipped' } };
    expect((await onCase(found, 'move', { ...move, dryRun: true })).waits).toMatchObject([
      { kind: 'task', elementId: 'a', change: 'ended' },
      { kind: 'timer', elementId: 'late', change: 'ended' },
      { kind: 'message', elementId: 'note', change: 'begun' },
    ]);

    await onCase(found, 'move', move);
    const moved = await api.caseWhen(found.id, (each) => taskAt(each, 'b'));
    expect(moved).toMatchObject({ lock: null, subscriptions: [], dossier: { why: 'skipped' } });
    expect(await api.verdict(taskPath(found, 'a', 'complete'))).toBe('409 TASK_NOT_OPEN');
    expect(await api.story(found, /Moved|TaskCancelled/)).toEqual(['TokensMoved operator', 'TaskCancelled a operator']);
  });

  test.each([
    ['a gateway', (start) => start.userTask('go').exclusive('stuck').when('${missing.x}').userTask('next')],
    ['an inline task', (start) => start.userTask('go').inlineTask('stuck', work).userTask('next')],
  ])('takes a case past the incident at %s', async (_, draw) => {
    script.does.work = failing;
    const found = await api.complete(await caseOn(draw), 'go');
    expect(found.incidents).toMatchObject([{ elementId: 'stuck' }]);
    const moved = await onCase(found, 'move', { cancel: ['stuck'], start: ['next'] });
    expect([openIn(moved), moved.incidents, moved.lock]).toEqual([['next'], [], null]);
  });

  test('is refused with its obstacles', async () => {
    const found = await caseOn((start) => start.userTask('a'));
    expect(await refusalOf(found, 'move', { cancel: ['b'] })).toMatchObject({
      code: 'MOVE_REFUSED',
      obstacles: [{ code: 'NOTHING_WAITS', elementId: 'b', fix: 'Name one of: a.' }],
    });
    expect((await refusalOf(found, 'move')).code).toBe('REQUEST_INVALID');
  });
});
