import { afterAll, describe, expect, test } from 'vitest';
import { extensions, model, multiInstance, NON_INTERRUPTING, taskListener, text } from '../engine/model-builder.js';
import { taskAt, taskPath, waiting } from '../support/api.js';
import { failing, scriptedHandlers } from '../support/scripted-handlers.js';
import { gate, until } from '../support/until.js';
import { startVerified } from '../support/verified.js';

const script = scriptedHandlers({ work: {}, audit: {} });
let asked = 0;
const functions = { everyOtherTime: () => ++asked % 2 === 1 };
const { api, store, stop } = await startVerified({ tasks: script.tasks, functions, timeZone: 'Asia/Tokyo' });
afterAll(stop);

const openIn = ({ tasks }) => tasks.map(({ elementId }) => elementId);

test('a signal reaches all that waits for it in the case, and is not kept', async () => {
  const waits = model('alarm').userTask('first').parallel('fork').catchEvent('a', { signal: 'go' }).userTask('x');
  await api.deploy(waits.from('fork').catchEvent('b', { signal: 'go' }).userTask('y'));
  const found = await api.run('alarm');
  const signal = (payload) => api.post('/v1/signals', { caseId: found.id, name: 'go', payload }, waiting);

  await signal({ level: 1 });
  expect((await api.complete(found, 'first')).subscriptions).toEqual([
    { elementId: 'a', kind: 'signal', name: 'go', correlationKey: null },
    { elementId: 'b', kind: 'signal', name: 'go', correlationKey: null },
  ]);

  expect(await signal({ level: 2 })).toMatchObject({
    tasks: [{ elementId: 'x' }, { elementId: 'y' }],
    dossier: { level: 2 },
  });
});

describe('a person who escalates', async () => {
  const review = model('claim').userTask('review');
  review.boundary('help', 'review', { escalation: 'HELP' }, NON_INTERRUPTING).userTask('advise');
  await api.deploy(review.boundary('fraud', 'review', { escalation: 'FRAUD' }).userTask('investigate'));
  const escalate = (found, code: string, dossier = {}) =>
    api.post(taskPath(found, 'review', 'escalate'), { code, dossier }, waiting);

  test('keeps the task and the lock, unless the model interrupts it', async () => {
    const found = await api.run('claim');
    await api.post(taskPath(found, 'review', 'start'));

    expect(await escalate(found, 'HELP', { question: 'Why?' })).toMatchObject({
      tasks: [{ elementId: 'review', status: 'started' }, { elementId: 'advise' }],
      lock: { elementId: 'review' },
      dossier: { question: 'Why?' },
    });
    expect(await escalate(found, 'FRAUD')).toMatchObject({
      tasks: [{ elementId: 'advise' }, { elementId: 'investigate' }],
      lock: null,
    });
    expect(await api.story(found, /Escalated/)).toEqual(['TaskEscalated review admin', 'TaskEscalated review admin']);
  });

  test("is told if nothing catches it, or if the task is another's", async () => {
    const found = await api.run('claim');
    const path = taskPath(found, 'review', 'escalate');
    expect(await api.verdict(path, { code: 'OTHER' })).toBe('422 ESCALATION_NOT_CAUGHT');

    await (await api.as('clerk')).post(taskPath(found, 'review', 'start'));
    expect(await api.verdict(path, { code: 'HELP' })).toBe('409 TASK_STARTED');
  });
});

describe('listeners', () => {
  const on = (event: string, expression: string, inside = '') =>
    `<camunda:taskListener event="${event}" expression="\${${expression}}">${inside}</camunda:taskListener>`;

  test('of a user task change it, and hear who it is assigned to and who hands it in', async () => {
    const listeners = [
      on('create', "task.addCandidateGroup('legal')"),
      on('assignment', "task.setName('For '.concat(task.assignee))"),
      on('complete', "execution.setVariable('signedBy', task.assignee)"),
    ];
    await api.deploy(
      model('contract')
        .userTask('sign', {}, extensions(listeners.join('')))
        .end(),
    );
    const found = await api.run('contract');
    expect(taskAt(found, 'sign').candidateGroups).toEqual(['legal']);

    await api.post(taskPath(found, 'sign', 'assign'), { assignee: 'clerk' });
    expect(await api.get(`/v1/tasks/${found.tasks[0].id}`)).toMatchObject({ assignee: 'clerk', name: 'For clerk' });

    expect((await (await api.as('clerk')).complete(found, 'sign')).dossier).toEqual({ signedBy: 'clerk' });
  });

  test('with a timer can give the task to someone else', async () => {
    const soon = '<timerEventDefinition><timeDuration>PT0.1S</timeDuration></timerEventDefinition>';
    await api.deploy(model('slow').userTask('sign', {}, extensions(on('timeout', "task.setAssignee('lead')", soon))));

    const { id } = await api.run('slow');
    await api.caseWhen(id, ({ tasks }) => tasks[0].assignee === 'lead');
    expect(await api.story({ id }, /TaskChanged/)).toEqual(['TaskChanged sign automatic-user']);
  });

  test('that are handlers run in a worker, and an operator can stand in for one of them', async () => {
    const audit = (event: string) => `<camunda:executionListener event="${event}" class="audit"/>`;
    await api.deploy(
      model('audited')
        .inlineTask('work', {}, extensions(audit('start') + audit('end')))
        .userTask('next'),
    );
    script.does.work = () => ({ done: true });
    script.does.audit = ({ event }) => (event === 'end' ? failing() : { begun: true });

    const { incidents } = await api.run('audited');
    script.calls.length = 0;
    const found = await api.post(`/v1/tasks/${incidents[0].taskId}/supply`, { dossier: { ended: true } }, waiting);

    expect([found.dossier, openIn(found)]).toEqual([{ begun: true, done: true, ended: true }, ['next']]);
    expect(script.calls.map(({ taskType, event }) => [taskType, event])).toEqual([
      ['audit', 'start'],
      ['work', null],
    ]);
  });
});

test("a model's rule turns a handler's failure into a BPMN error at once", async () => {
  const rule = `<camunda:errorEventDefinition errorRef="GONE" expression="\${externalTask.getErrorMessage().contains('order')}"/>`;
  await api.deploy(
    model('ruled')
      .serviceTask('work', {}, extensions(rule))
      .boundary('gone', 'work', { error: 'GONE' })
      .userTask('sort'),
  );
  script.does.work = failing;

  expect([openIn(await api.run('ruled')), script.calls.length]).toEqual([['sort'], 1]);
});

describe('a timer start event', () => {
  const startingOn = (id: string, cycle: string) => model(id).startsOn({ cycle }).end();
  const timersOf = (type: string) =>
    store.db.query('select due_at as "dueAt" from caseline.start_timers where type = $1', [type]);

  test('starts a case for each of its times', async () => {
    await api.deploy(startingOn('twice', 'R2/PT1.5S'));
    await until(async () => (await timersOf('twice'))[0].dueAt === null);
    expect((await api.get('/v1/cases?type=twice')).items).toHaveLength(2);
  });

  test("is in the project's time zone, and ends with its version", async () => {
    await api.deploy(startingOn('nightly', '0 0 3 1 1 ? 2090'));
    expect(await timersOf('nightly')).toEqual([{ dueAt: new Date('2089-12-31T18:00:00Z') }]);

    await api.deploy(model('nightly').end());
    expect(await timersOf('nightly')).toEqual([]);
  });

  test('on a date starts one case, however often its model is deployed', async () => {
    for (const name of ['first', 'second']) {
      await api.post(
        '/v1/deployments',
        startingOn('dated', '2020-01-01T00:00Z').xml().replace('<process', `<process name="${name}"`),
      );
      await until(async () => (await timersOf('dated'))[0].dueAt === null);
    }
    expect((await api.get('/v1/cases?type=dated')).items).toHaveLength(1);
  });

  test('that fails shows why, holds up no other, and starts its case once the cause is mended', async () => {
    const shown = async (type: string) => (await api.get('/v1/start-timers')).items.find((each) => each.type === type);
    await store.db.query(`alter table caseline.cases add constraint no_jinx check (type <> 'jinxed')`);
    await api.deploy(startingOn('jinxed', '2020-01-01T00:00Z'));
    await api.deploy(startingOn('lucky', '2021-01-01T00:00Z'));

    await until(async () => (await shown('lucky')).dueAt === null);
    expect(await shown('jinxed')).toMatchObject({
      dueAt: '2020-01-01T00:00:00.000Z',
      failure: { code: 'START_FAILED', message: expect.stringContaining('no_jinx') },
    });

    await store.db.query('alter table caseline.cases drop constraint no_jinx');
    await store.db.query(`update caseline.start_timers set failed_at = failed_at - interval '5 seconds'`);
    await until(async () => (await shown('jinxed')).dueAt === null);
    expect(await shown('jinxed')).toMatchObject({ failure: null, failedAt: null });
    expect((await api.get('/v1/cases?type=jinxed')).items).toHaveLength(1);
  });

  test('whose time needs a variable is refused', async () => {
    expect(await api.verdict('/v1/deployments', startingOn('vague', '${often}').xml())).toBe('422 MODEL_INVALID');
  });
});

test('a change that adds no step to the history is stored all the same', async () => {
  const listener = `<camunda:taskListener event="assignment" expression="\${execution.setVariable('owner', task.assignee)}"/>`;
  await api.deploy(model('quiet').userTask('form', {}, extensions(listener)));
  const found = await api.run('quiet');
  await api.post('/v1/case-types/quiet/pause');
  await api.post(taskPath(found, 'form', 'assign'), { assignee: 'clerk' });
  // Lifting a pause is a step. Without its id, the command is merely overdue.
  await store.db.query(
    `with lifted as (delete from caseline.pauses) update caseline.parked_commands set pause_id = null, wake_at = now()`,
  );

  expect((await api.caseWhen(found.id, ({ parked }) => parked.length === 0)).dossier).toEqual({ owner: 'clerk' });
});

test('a computed text that cannot be stored is an incident, even as the case starts', async () => {
  await api.deploy(model('cut').expression('halve', '${name.substring(0, 1)}', 'initial').end());
  expect((await api.run('cut', { name: '😀' })).incidents).toMatchObject([
    { elementId: 'halve', code: 'DATA_NOT_STORABLE' },
  ]);
});

describe('half of a character that a model computes', () => {
  const half = 'name.substring(0, 1)';
  const assigning = taskListener('create', { expression: `\${task.setAssignee(${half})}` });
  const loop = multiInstance({ 'camunda:collection': '${name.toCharArray()}', 'camunda:elementVariable': 'unit' });

  test.each([
    ['the name of a variable', model('half-name').expression('a', `\${execution.setVariable(${half}, 1)}`)],
    ['a correlation key', model('half-key').receiveTask('a', 'reply', { 'caseline:correlationKey': `\${${half}}` })],
    ['an assignee', model('half-assignee').userTask('a', { 'camunda:assignee': `\${${half}}` })],
    ['what a listener assigns', model('half-listener').userTask('a', {}, extensions(assigning))],
    ['the items of a loop', model('half-item').userTask('a', {}, loop)],
  ])('is an incident in %s', async (_, builder) => {
    await api.deploy(builder);
    expect((await api.run(builder.id, { name: '😀' })).incidents).toMatchObject([
      { elementId: 'a', message: expect.stringContaining('half of a surrogate pair') },
    ]);
  });

  test('is replaced in the message of an error', async () => {
    const source = text('script', 'throw new BpmnError("E", name.slice(0, 1))');
    const throwing = model('half-error').element('scriptTask', 'a', { scriptFormat: 'javascript' }, source);
    await api.deploy(throwing.boundary('caught', 'a', { error: 'E', messageVariable: 'why' }).userTask('b'));
    expect((await api.run('half-error', { name: '😀' })).dossier.why).toBe('\ufffd');
  });
});

test("a person's escalation that needs a handler comes before their hand-in", async () => {
  const listener = extensions('<camunda:taskListener event="delete" class="audit"/>');
  await api.deploy(
    model('flagged')
      .userTask('check', {}, listener)
      .end()
      .boundary('up', 'check', { escalation: 'UP' })
      .userTask('lead'),
  );
  const found = await api.run('flagged');
  const held = gate();
  script.does.audit = () => held.opened;
  await api.post(taskPath(found, 'check', 'start'));
  await api.post(taskPath(found, 'check', 'escalate'), { code: 'UP' });
  await until(() => script.calls.length === 1);

  await api.post(taskPath(found, 'check', 'complete'));
  await api.caseWhen(found.id, ({ parked }) => parked.length === 1);
  held.open();

  await api.caseWhen(found.id, (seen) => taskAt(seen, 'lead') && seen.parked.length === 0);
});

test('a stretch is stored with the times that its handlers saw, and its clock moves on while they run', async () => {
  const stamped = model('stamped').expression('before', '${now().time}', 'before').inlineTask('work');
  await api.deploy(stamped.expression('after', '${now().time}', 'after').inlineTask('audit'));

  const { dossier } = await api.run('stamped');

  expect([script.calls[0].dossier.before, script.calls[1].dossier.after]).toEqual([dossier.before, dossier.after]);
  expect(dossier.after).toBeGreaterThan(dossier.before);
});

test('a stretch that takes another way each time it runs ends in an incident', async () => {
  await api.deploy(
    model('fickle')
      .inlineTask('work')
      .exclusive('which', { default: 'no' })
      .when('${everyOtherTime()}')
      .inlineTask('audit')
      .from('which')
      .via('no')
      .end(),
  );
  expect((await api.run('fickle')).incidents).toMatchObject([{ code: 'RESULTS_OUTDATED' }]);
});

test('an error event for java.lang.Exception catches a handler whose attempts have run out', async () => {
  const handled = (inside) => inside.userTask('investigate');
  await api.deploy(model('java').inlineTask('work').eventSubprocess('any', { error: 'java.lang.Exception' }, handled));
  script.does.work = failing;

  expect(openIn(await api.run('java'))).toEqual(['investigate']);
});

test('a user task has its form key, and its name is evaluated', async () => {
  await api.deploy(model('named').userTask('read', { name: 'Read ${title}', 'camunda:formKey': 'forms/read' }));
  expect((await api.run('named', { title: 'Emma' })).tasks).toMatchObject([
    { name: 'Read Emma', formKey: 'forms/read' },
  ]);
});

test('a model cannot store a name that the API would refuse', async () => {
  await api.deploy(model('reserved').expression('set', "${execution.setVariable('__proto__', 1)}"));
  expect((await api.run('reserved')).incidents).toMatchObject([{ code: 'DATA_NOT_STORABLE' }]);
});
