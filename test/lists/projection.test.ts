import { afterAll, describe, expect, test } from 'vitest';
import { currentEpoch, raiseEpoch } from '../../store/events/epoch.js';
import { selectCases } from '../../store/events/history-pages.js';
import { republishPage } from '../../store/events/republish.js';
import { newId } from '../../store/ids.js';
import { projectEvents } from '../../store/lists/project.js';
import { rebuildPage } from '../../store/lists/rebuilds.js';
import { model } from '../engine/model-builder.js';
import { inParallel, taskPath, waiting } from '../support/api.js';
import { runCli } from '../support/cli.js';
import { startEmbedded } from '../support/embedded.js';
import { caseEvent, differencesIn, openTask, untilListsEqualCases, untilRebuilt } from '../support/lists.js';
import { until } from '../support/until.js';

const { api, store, stop } = await startEmbedded();
afterAll(stop);
const { db, lists } = store;
await api.deploy(model('review').userTask('first').userTask('second').end());
await untilRebuilt(api);

const rebuild = () => api.post('/v1/lists/rebuild').then(() => untilRebuilt(api));
const untilOutboxIsRead = () =>
  until(async () => (await db.query(`select from caseline.outbox where topic like '%.case-events'`)).length === 0);

async function listed(key: string) {
  const [cases, tasks] = await Promise.all(
    ['cases', 'tasks'].map((list) => api.get(`/v1/lists/${list}?businessKey=${key}`)),
  );
  return [
    ...cases.items.map(({ status, archived }) => (archived ? 'archived' : status)),
    ...tasks.items.map(({ elementId }) => elementId),
  ];
}

/** The events of a case that only the lists know. */
async function madeUpCase() {
  const [caseId, epoch] = [newId(), await currentEpoch(db)];
  const event = (sequence: number, fields = {}) =>
    caseEvent({ caseId, epoch, sequence, businessKey: caseId, ...fields });
  const task = (elementId: string, fields = {}) => openTask({ id: newId(), elementId, ...fields });
  return { caseId, epoch, event, task, project: (...events) => projectEvents(store, events) };
}

describe('the projector', () => {
  test.each([
    ['completed', { status: 'completed' }, ['completed']],
    ['cancelled', { status: 'cancelled' }, ['cancelled']],
    ['archived', { status: 'completed', archived: true }, ['archived']],
    ['erased', { status: 'completed', archived: true, erased: true }, []],
  ])('lets no late, repeated or republished event revive a case that is %s', async (_, ending, shown) => {
    const { caseId, epoch, event, task, project } = await madeUpCase();
    const open = event(1, { openTasks: [task('first')] });
    await project(open);
    expect(await listed(caseId)).toEqual(['active', 'first']);

    await project(event(2, ending), open);
    await project(open);
    await project({ ...open, republished: true });
    await project({ ...open, epoch: epoch - 1, sequence: 9 });
    await project({ ...open, epoch: epoch + 1, republished: true, openTasks: null });

    expect(await listed(caseId)).toEqual(shown);
  });

  test('keeps nothing of an erased case but its id and numbers', async () => {
    const { caseId, epoch, event, task, project } = await madeUpCase();
    const personal = { title: 'Wanda', labels: { name: 'Wanda' }, people: { applicant: ['wanda'] } };
    await project(event(1, { ...personal, openTasks: [task('first', { assignee: 'wanda' })] }));

    await project(event(2, { ...personal, erased: true }));

    const rows = await lists.query(
      `select jsonb_strip_nulls(to_jsonb(listed)) as row from caseline.listed_cases as listed where id = $1
       union all select to_jsonb(listed) from caseline.listed_tasks as listed where case_id = $1`,
      [caseId],
    );
    expect(rows).toEqual([{ row: { id: caseId, epoch, sequence: 2 } }]);
  });

  test('follows a real case through new people, a one-off task, archiving and erasure', async () => {
    const { id } = await api.run('review', {}, { businessKey: 'wanda', metadata: { title: 'Wanda' } });
    async function casesAfter(verb: string, body = {}, filter = '') {
      const { headers } = await api.call('POST', `/v1/cases/${id}/${verb}`, body);
      const path = `/v1/lists/cases?search=wanda&after=${headers['caseline-write']}${filter}`;
      return (await api.get(path, waiting)).items;
    }

    expect(await casesAfter('people', { add: { applicant: ['wanda'] } }, '&person=wanda')).toHaveLength(1);
    await casesAfter('tasks', { name: 'Phone Wanda', assignee: 'wanda' });
    expect((await api.get('/v1/lists/tasks?search=phone')).items).toMatchObject([{ caseId: id, assignee: 'wanda' }]);
    expect(await casesAfter('cancel')).toMatchObject([{ status: 'cancelled', archived: false }]);
    await api.post(`/v1/cases/${id}/archive`);
    await until(async () => (await listed('wanda')).join() === 'archived');
    expect(await casesAfter('erase')).toEqual([]);

    const traces = (table: string) => `select from caseline.${table} as listed where listed::text ilike '%wanda%'`;
    expect(await lists.query(`${traces('listed_cases')} union all ${traces('listed_tasks')}`)).toEqual([]);
    expect((await differencesIn(store)).join()).not.toContain(id);
  });

  test('follows a case that a restore has taken back', async () => {
    const { caseId, epoch, event, task, project } = await madeUpCase();
    await project(event(5, { status: 'completed' }));

    await project(event(2, { epoch: epoch + 1, republished: true, openTasks: [task('second')] }));

    expect(await listed(caseId)).toEqual(['active', 'second']);
  });

  test('keeps the tasks through an event that does not tell them', async () => {
    const { caseId, event, task, project } = await madeUpCase();
    await project(event(1, { openTasks: [task('first')] }), event(2, { openTasks: null }));
    expect(await listed(caseId)).toEqual(['active', 'first']);

    await project(event(3, { openTasks: [task('second')] }));

    expect(await listed(caseId)).toEqual(['active', 'second']);
  });

  test('writes only the tasks that have changed', async () => {
    const { caseId, event, task, project } = await madeUpCase();
    const [still, taken] = [task('still'), task('taken')];
    const versions = () =>
      lists.query('select xmin::text, xmax::text from caseline.listed_tasks where case_id = $1 order by id', [caseId]);
    await project(event(1, { openTasks: [still, taken] }));
    const before = await versions();

    await project(event(2, { openTasks: [still, { ...taken, holder: 'anna' }] }));

    const after = await versions();
    expect(after[0]).toEqual(before[0]);
    expect(after[1]).not.toEqual(before[1]);
  });

  test("carries a change of a case's labels to its tasks", async () => {
    const { caseId, event, task, project } = await madeUpCase();
    const openTasks = [task('first')];

    await project(event(1, { openTasks, labels: { stage: 'early' } }));
    await project(event(2, { openTasks, labels: { stage: 'late' } }));

    expect((await api.get('/v1/lists/tasks?label.stage=early')).items).toEqual([]);
    expect((await api.get('/v1/lists/tasks?label.stage=late')).items).toMatchObject([{ caseId }]);
  });

  test('lists the tasks that did not fit in an event', async () => {
    const loop =
      '<multiInstanceLoopCharacteristics><loopCardinality>12</loopCardinality></multiInstanceLoopCharacteristics>';
    await api.deploy(model('wide').userTask('read', { 'camunda:candidateGroups': '${groups}' }, loop).end());
    const groups = Array.from({ length: 400 }, (_, index) => `${index}`.padEnd(250, 'x'));

    const { id } = await api.run('wide', { groups });
    await untilOutboxIsRead();

    expect(groups.join('').length * 12).toBeGreaterThan(900 * 1024);
    expect((await api.get(`/v1/lists/cases/${id}/tasks?candidateGroup=${groups[399]}`)).items).toHaveLength(12);
  });

  test('ends at the cases as they are when their history is republished in a new epoch', async () => {
    const [open, closed] = await inParallel(2, 1, (index) => api.run('review', {}, { businessKey: `again-${index}` }));
    await api.complete(open, 'first');
    await api.complete(await api.complete(closed, 'first'), 'second');

    const epoch = await raiseEpoch(db);
    for await (const cases of selectCases(db, { type: 'review' })) await republishPage(store, cases);
    await untilOutboxIsRead();

    expect([await listed('again-0'), await listed('again-1')]).toEqual([['active', 'second'], ['completed']]);
    expect(
      await lists.query('select from caseline.listed_cases where epoch = $1 and type = $2', [epoch, 'review']),
    ).toHaveLength(2);
  });
});

describe('a rebuild', () => {
  const cases = (change: string) => `update caseline.listed_cases set ${change} where id = $1`;
  const damage = [
    ['missing', 'delete from caseline.listed_cases where id = $1'],
    ['behind', cases('sequence = 0')],
    ['wrong', cases('sequence = 99')],
    ['wrong', cases('epoch = epoch + 1')],
    ['wrong', cases(`document = document || '{"status": "cancelled"}'`)],
    ['wrong', cases('document = null')],
    ['wrong', cases(`terms = ''`)],
    ['wrong', 'delete from caseline.listed_tasks where case_id = $1'],
    ['wrong', `update caseline.listed_tasks set type = 'other' where case_id = $1`],
    ['wrong', 'update caseline.listed_tasks set id = gen_random_uuid() where case_id = $1'],
  ];

  test('mends all that the comparison finds, and touches nothing else', async () => {
    await rebuild();
    const [sound, ...damaged] = await inParallel(damage.length + 1, 1, () => api.run('review'));
    await untilOutboxIsRead();
    const [stray, orphan] = [await madeUpCase(), await madeUpCase()];
    await stray.project(stray.event(1), orphan.event(1, { openTasks: [orphan.task('first')] }));
    await lists.query('delete from caseline.listed_cases where id = $1', [orphan.caseId]);
    for (const [index, [, sql]] of damage.entries()) await lists.query(sql, [damaged[index].id]);
    const versionOfSound = () => lists.query('select xmin::text from caseline.listed_cases where id = $1', [sound.id]);
    const before = await versionOfSound();
    const expected = [
      ...damage.map(([kind], index) => `${kind} ${damaged[index].id}`),
      `stray ${stray.caseId}`,
      `stray ${orphan.caseId}`,
    ];
    expect((await differencesIn(store)).sort()).toEqual(expected.sort());

    const { code, stdout } = await runCli(['lists', 'rebuild'], { CASELINE_URL: api.url, CASELINE_TOKEN: api.token });

    expect([code, stdout]).toEqual([0, expect.stringMatching(/completed: \d+ cases checked, 10 written, 2 removed/)]);
    expect(await differencesIn(store)).toEqual([]);
    expect(await versionOfSound()).toEqual(before);
    for (const found of damaged) await api.post(taskPath(found, 'first', 'start'));
    await untilListsEqualCases(store);
  });

  test('catches up with an event that the projector skips while a number that is too high is being mended', async () => {
    const found = await api.run('review', {}, { businessKey: 'overtaken' });
    await untilOutboxIsRead();
    await lists.query(cases('sequence = 99'), [found.id]);
    let hasMoved = false;
    const overtaken = {
      query: lists.query.bind(lists),
      async transaction(work) {
        if (!hasMoved) await api.complete(found, 'first').then(untilOutboxIsRead);
        hasMoved = true;
        return lists.transaction(work);
      },
    };

    await rebuildPage({ db, lists: overtaken }, { id: newId(), afterId: null });

    expect(await listed('overtaken')).toEqual(['active', 'second']);
  });

  test('keeps out the late events of a case that a restore has undone', async () => {
    const { caseId, event, project } = await madeUpCase();
    await project(event(1));
    await raiseEpoch(db);

    await rebuild();
    await project(event(2));

    expect(await listed(caseId)).toEqual([]);
  });

  test('removes more strays than fit in a page', async () => {
    const epoch = await currentEpoch(db);
    await projectEvents(
      store,
      Array.from({ length: 1001 }, () => caseEvent({ caseId: newId(), epoch })),
    );

    expect(await rebuild()).toMatchObject({ removed: 1001, written: 0, failed: 0, requestedBy: 'admin' });
    expect(await differencesIn(store)).toEqual([]);
  });

  test('is begun once for an idempotency key', async () => {
    const request = () => api.post('/v1/lists/rebuild', {}, { 'idempotency-key': 'mend' });

    expect((await request()).id).toBe((await request()).id);
  });
});
