import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { SchemaRegistry } from '@kafkajs/confluent-schema-registry';
import { expect, onTestFinished, test } from 'vitest';
import { raiseEpoch } from '../../store/events/epoch.js';
import { TopicReader } from '../../streams/kafka/topic-reader.js';
import { decision, dmn, table } from '../decisions/dmn-builder.js';
import { ASYNC_BEFORE, model, multiInstance, text } from '../engine/model-builder.js';
import { inParallel, taskPath, waiting } from '../support/api.js';
import { Cli } from '../support/cli.js';
import { temporaryFolder } from '../support/folders.js';
import { examplesOf } from '../support/manual.js';
import { asking, counting, sharedNamespace } from '../support/on-stack.js';
import { python, testWithPython } from '../support/python.js';
import { whileRelayPaused } from '../support/relay.js';
import { describeOnStack } from '../support/stack.js';
import { readTopic, readWholeTopic, send, withAdmin } from '../support/topics.js';
import { until } from '../support/until.js';

const times = (count: number) => multiInstance({}, text('loopCardinality', `${count}`));
const jsonLines = (output: string) => (output.match(/.+/g) ?? []).map((line) => JSON.parse(line));
const sum = (numbers: number[]) => numbers.reduce((total, each) => total + each, 0);

/** The rule in docs/reference/topics.md. */
function take(events) {
  const cases = new Map();
  for (const event of events) {
    const taken = cases.get(event.caseId) ?? [];
    const [epoch, next] = [taken.at(-1)?.epoch ?? 0, taken.length + 1];
    if (event.epoch === epoch ? event.sequence === next : event.epoch > epoch && event.sequence <= next)
      cases.set(event.caseId, [...taken.slice(0, event.sequence - 1), event]);
  }
  return cases;
}

describeOnStack('analytics', () => {
  const shared = sharedNamespace();
  const topic = () => `${shared.ns.name}.case-events`;
  const databaseTime = async () => (await shared.ns.db.query('select clock_timestamp() as now'))[0].now.getTime();

  /** The events of one case type, once the relay has sent all that is in the outbox. */
  async function published(caseType: string) {
    const { ns } = shared;
    const rows = await ns.db.query('select id from caseline.outbox where topic = $1', [topic()]);
    const messages = await readTopic(ns.kafka, topic(), (read) => {
      const ids = new Set(read.map(({ headers }) => `${headers.id}`));
      return rows.every(({ id }) => ids.has(id));
    });
    const registry = new SchemaRegistry({ host: ns.env.CASELINE_SCHEMA_REGISTRY_URL });
    const cases = await ns.db.query('select id from caseline.cases where type = $1', [caseType]);
    const own = messages.filter(({ key }) => cases.some(({ id }) => id === `${key}`));
    return Promise.all(own.map(({ value }) => registry.decode(value)));
  }

  async function expectHistory(id: string, events) {
    const { items } = await shared.api.get(`/v1/cases/${id}/history?limit=1000`);
    const outline = ({ sequence, at, steps }) => [sequence, new Date(at), steps.map(({ type }) => type).join()];
    expect(events.map(outline)).toEqual(items.map(outline));
  }

  function launch(args: string[]) {
    const cli = new Cli([...args, '--project', shared.ns.project], shared.ns.env);
    onTestFinished(async () => void (await cli.stop('SIGKILL')));
    return cli;
  }

  test('each step names its process, version, visit and task, also where a called process has the same ids', async () => {
    const { api } = shared;
    await api.deploy(model('inner').end());
    await api.deploy(
      model('inner')
        .serviceTask('work', { ...counting, name: 'Inner work' }, times(2))
        .end(),
    );
    await api.deploy(model('outer').call('call', 'inner').userTask('work', { name: 'Outer work' }).end());
    await api.complete(await api.run('outer'), 'work');

    const steps = (await published('outer')).flatMap((event) => event.steps);

    const atWork = steps.filter(({ elementId, elementType }) => elementId === 'work' && elementType.endsWith('Task'));
    const visits = [...new Set(atWork.map(({ visit }) => visit))].map((id) =>
      atWork.filter(({ visit }) => visit === id),
    );
    const story = (place: string) =>
      ['ElementEntered', 'TaskCreated', 'TaskCompleted', 'ElementCompleted'].map((type) => `${type} ${place}`);
    expect(
      visits.map((own) =>
        own.map((each) => `${each.type} ${each.processId} ${each.processVersion} ${each.elementName}`),
      ),
    ).toEqual([story('inner 2 Inner work'), story('inner 2 Inner work'), story('outer 1 Outer work')]);
    for (const [, created, completed] of visits) expect(completed.taskId).toBe(created.taskId);
  });

  test.each([
    ['queued', asking],
    ['inline', { ...asking, 'caseline:inline': 'true' }],
  ])('the time of a task that is %s is told apart into waiting and each attempt', async (type, binding) => {
    // Given a task that has to wait, and then fails once
    const { ns, api } = shared;
    await api.deploy(model(type).serviceTask('work', binding).end());
    const calledAt = [];
    ns.board.handler = async () => {
      if (calledAt.push(await databaseTime()) === 1) throw new Error('Not yet.');
      return {};
    };
    await api.post('/v1/task-types/ask/pause');
    const { id } = await api.start(type);
    await api.caseWhen(id, ({ parked }) => parked.length > 0);
    const resumedAt = await databaseTime();
    // When
    await api.post('/v1/task-types/ask/resume');
    await api.completed(id);
    // Then
    const steps = (await published(type)).flatMap((event) => event.steps);
    const [failed, completed, ...others] = steps.filter(({ workedMs }) => workedMs !== null);
    expect([failed.type, completed.type, completed.workedBy, others]).toEqual([
      'TaskFailed',
      'TaskCompleted',
      'automatic-user',
      [],
    ]);
    const around = ({ startedAt, workedMs, at }, moment) => [startedAt, moment, startedAt + workedMs, at];
    const moments = [resumedAt, ...around(failed, calledAt[0]), ...around(completed, calledAt[1])];
    expect(moments).toEqual(moments.toSorted());
    const [entered, left] = steps.filter((step) => step.elementId === 'work' && step.type.startsWith('Element'));
    expect(entered.at).toBeLessThanOrEqual(completed.startedAt);
    expect(left.at).toBeGreaterThan(completed.startedAt);
  });

  test('republishing among live work gives a late consumer every record once, and an early one nothing new', async () => {
    // Given more cases than one page holds, whose first records a late consumer has missed
    const { ns, api } = shared;
    await api.deploy(model('busy').userTask('form').end());
    const cases = await inParallel(130, 10, () => api.run('busy'));
    await api.complete(cases[0], 'form');
    const early = await published('busy');
    // When
    let isRunning = true;
    const republishing = ns.cli(['republish', '--type', 'busy']).finally(() => {
      isRunning = false;
    });
    await inParallel(4, 4, async (lane) => {
      const path = taskPath(cases[1 + 40 * lane], 'form', 'assign');
      for (let round = 0; isRunning; round++) await api.post(path, { assignee: `user${round}` });
    });
    await api.complete(cases[1], 'form');
    // Then
    expect(await republishing).toMatchObject({ code: 0, stdout: expect.stringContaining('of 130 cases') });
    const all = await published('busy');
    const wasEarly = new Set(early.map(({ caseId, sequence }) => `${caseId} ${sequence}`));
    const late = take(all.filter((event) => event.republished || !wasEarly.has(`${event.caseId} ${event.sequence}`)));
    const live = take(all);
    const content = ({ republished: _, openTasks: __, ...event }) => event;
    for (const { id } of cases) {
      expect(live.get(id).filter(({ republished }) => republished)).toEqual([]);
      expect(late.get(id).map(content)).toEqual(live.get(id).map(content));
      expect(late.get(id).at(-1).openTasks).toEqual(live.get(id).at(-1).openTasks);
    }
    await expectHistory(cases[1].id, late.get(cases[1].id));
  });

  test('republishing waits for the relay, and goes on from where it was stopped', async () => {
    // Given
    const { ns, api } = shared;
    await api.deploy(model('paged').end());
    const ids = (await inParallel(150, 10, () => api.start('paged'))).map(({ id }) => id).sort();
    await published('paged');
    const before = await ns.count('caseline.outbox');
    // When it is stopped while the relay is paused
    const stopped = await whileRelayPaused(ns, async () => {
      const republishing = launch(['republish', '--type', 'paged']);
      await until(async () => (await ns.count('caseline.outbox')) > before);
      return republishing.stop('SIGINT');
    });
    // Then
    expect([stopped.code, (await ns.count('caseline.outbox')) - before]).toEqual([1, 100]);
    const { stdout } = await ns.cli(['republish', '--type', 'paged', '--after', ids[99]]);
    expect(stdout).toBe('Republished 50 events of 50 cases.\n');
    const again = (await published('paged')).filter(({ republished }) => republished);
    expect(again.map(({ caseId }) => caseId).sort()).toEqual(ids);
  });

  test('decisions that are deployed at once get a version each, and an event names the rule but no value', async () => {
    // Given
    const { api } = shared;
    const task = {
      'camunda:decisionRef': 'band',
      'camunda:mapDecisionResult': 'singleEntry',
      'camunda:resultVariable': 'band',
    };
    await api.deploy(model('banded').serviceTask('count', counting).element('businessRuleTask', 'decide', task).end());
    const tableOf = (index: number) =>
      dmn(
        'camunda7',
        decision('band', table('FIRST', ['income'], ['band'], ['"none"', '"low"'], ['-', `"secret ${index}"`])),
      );
    // When
    const deployments = await inParallel(6, 6, (index) => api.post('/v1/deployments', tableOf(index)));
    const { dossier } = await api.run('banded', { income: 'secret' });
    // Then
    const versions = deployments.map(({ decisions }) => decisions[0].version);
    expect([versions.toSorted(), dossier.band]).toEqual([[1, 2, 3, 4, 5, 6], `secret ${versions.indexOf(6)}`]);
    const events = await published('banded');
    expect(events.flatMap(({ steps }) => steps).filter(({ type }) => type === 'DecisionEvaluated')).toMatchObject([
      { elementId: 'decide', decisionId: 'band', decisionVersion: 6, matchedRules: [2], matchedRuleCount: 1 },
    ]);
    expect(JSON.stringify(events)).not.toContain('secret');
  });

  test('after a restore the epoch rises above those that the backup never knew, and consumers go back', async () => {
    // Given a backup, and after it a new epoch in which two cases move on
    const { ns, api } = shared;
    await api.deploy(model('restored').userTask('first').userTask('second').end());
    const [moving, resting] = [await api.run('restored'), await api.run('restored')];
    const tables = ['epoch', 'cases', 'tasks', 'history'];
    for (const name of tables) await ns.db.query(`create table caseline.old_${name} as table caseline.${name}`);
    await raiseEpoch(ns.db);
    for (const each of [moving, resting]) await api.complete(await api.complete(each, 'first'), 'second');
    // When
    await ns.db.transaction(async (tx) => {
      for (const name of tables) {
        await tx.query(`delete from caseline.${name}`);
        await tx.query(`insert into caseline.${name} table caseline.old_${name}`);
      }
    });
    const raised = await raiseEpoch(ns.db);
    await api.post(`/v1/cases/${moving.id}/cancel`, {}, waiting);
    await ns.cli(['republish', '--case', resting.id]);
    // Then
    const events = await published('restored');
    const epochs = [...new Set(events.filter(({ caseId }) => caseId === moving.id).map(({ epoch }) => epoch))];
    expect(epochs).toEqual([expect.any(Number), expect.any(Number), raised]);
    expect(epochs).toEqual(epochs.toSorted());
    for (const { id } of [moving, resting]) await expectHistory(id, take(events).get(id));
  });

  testWithPython('the Python example and the SQL in the manual agree with the API, whatever came twice', async () => {
    // Given all that the tests above have left on the topic, and some records once more
    const { ns, api } = shared;
    await api.deploy(model('timed').serviceTask('count', counting).userTask('review').end());
    await inParallel(5, 5, async () => {
      const found = await api.run('timed');
      await api.post(taskPath(found, 'review', 'start'));
      await api.complete(found, 'review');
    });
    await api.deploy(model('unanswered').receiveTask('answer').end());
    await api.run('unanswered');
    await published('unanswered');
    const ids = new Set((await published('timed')).map(({ caseId }) => caseId));
    await send(
      ns.kafka,
      topic(),
      (await readWholeTopic(ns.kafka, topic())).filter(({ key }) => ids.has(`${key}`)),
    );
    // When
    const run = async (args: string[], cwd?: string) =>
      jsonLines((await promisify(execFile)(await python(), args, { cwd, env: ns.env })).stdout);
    const figures = await run(['examples/analytics/time_per_task.py']);
    const folder = temporaryFolder({ 'events.jsonl': (await ns.cli(['tail', '--no-follow', '--json'])).stdout });
    const query = `import duckdb, json, sys
rows = duckdb.sql(sys.argv[1])
for row in rows.fetchall(): print(json.dumps(dict(zip(rows.columns, row))))`;
    const [view, timePerTask, longestWaits] = examplesOf('docs/analysts.md', 'sql');
    // Then
    expect(await run(['-c', query, view + timePerTask], folder)).toEqual(figures);
    const { items: tasks } = await api.get('/v1/tasks?status=completed&limit=1000');
    expect(sum(figures.map((each) => each.tasks))).toBe(tasks.length);
    const steps = (await Promise.all([...ids].map((id) => api.steps(id)))).flat();
    const truth = ['count', 'review'].map((elementId) => {
      const own = tasks.filter((task) => ids.has(task.caseId) && task.elementId === elementId);
      const lived = sum(own.map(({ createdAt, endedAt }) => Date.parse(endedAt) - Date.parse(createdAt)));
      const workingMs = sum(steps.filter((step) => step.elementId === elementId).map(({ workedMs = 0 }) => workedMs));
      expect(workingMs).toBeGreaterThan(0);
      return { processId: 'timed', elementId, tasks: 5, waitingMs: lived - workingMs, workingMs };
    });
    expect(figures.filter(({ processId }) => processId === 'timed')).toEqual(truth);
    const waits = await run(['-c', query, view + longestWaits], folder);
    const waitAt = (processId: string, elementId: string) =>
      waits.find((each) => each.processId === processId && each.elementId === elementId);
    const { waitingMs, workingMs } = truth[1];
    const meanMs = Math.round((waitingMs + workingMs) / 5);
    expect(waitAt('timed', 'review')).toMatchObject({ visits: 5, stillThere: 0, meanMs });
    expect(waitAt('unanswered', 'answer')).toMatchObject({ visits: 1, stillThere: 1 });
  });

  test('tail follows one case from the end, ends after a count, and makes no group', async () => {
    const { ns, api } = shared;
    await api.deploy(model('watched').userTask('form').end());
    const [watched, other] = [await api.run('watched'), await api.run('watched')];
    await published('watched');
    const tail = launch(['tail', '--case', watched.id, '--count', '1']);
    await tail.printed(/Reading/);
    const { groups } = await withAdmin(ns.kafka, async (admin) =>
      admin.describeGroups((await admin.listGroups()).groups.map(({ groupId }) => groupId)),
    );
    const readers = groups.filter(({ members }) => members.some((member) => member.memberMetadata.includes(topic())));
    expect(readers.map(({ groupId }) => groupId)).toEqual([`${ns.name}.lists`]);

    for (const each of [other, watched]) await api.post(taskPath(each, 'form', 'assign'), { assignee: 'a\u001b[2Jb' });

    const { code, stdout } = await tail.ended();
    expect([code, ...stdout.split('\n')]).toEqual([
      0,
      expect.stringMatching(`Z \\d:\\d+ ${watched.id} #2 watched v1 active$`),
      '  TaskAssigned      form by admin for a [2Jb',
      '',
    ]);
  });

  test('tail shows plain JSON and what it cannot decode, and hides what was aborted', async () => {
    const { ns } = shared;
    const inbound = `${ns.name}.inbound`;
    const values = ['{"name":"\\u009b2J"}', '\u001b[2Jnot JSON', Buffer.from([0, 0, 0x0f, 0x42, 0x3f, 1]), null];
    await send(
      ns.kafka,
      inbound,
      values.map((value) => ({ key: 'k\u001b', value })),
    );
    const producer = ns.kafka.producer({ transactionalId: ns.name, createPartitioner: () => () => 0 });
    await producer.connect();
    const transaction = await producer.transaction();
    await transaction.send({ topic: inbound, messages: [{ value: '"aborted"' }] });
    await transaction.abort().finally(() => producer.disconnect());

    const [json, plain, misspelt, absent] = await Promise.all([
      ns.cli(['tail', 'inbound', '--no-follow', '--json']),
      ns.cli(['tail', inbound, '--no-follow']),
      ns.cli(['tail', 'inbund']),
      ns.cli(['tail'], { CASELINE_NAMESPACE: `${ns.name}_not` }),
    ]);

    expect(jsonLines(json.stdout)).toMatchObject([
      { key: 'k\u001b', value: { name: '\u009b2J' } },
      { fault: expect.stringContaining('neither JSON'), excerpt: values[1] },
      { fault: expect.stringContaining('schema 999999') },
      { value: null },
    ]);
    expect(plain.stdout.match(/UNDECODABLE/g)).toHaveLength(2);
    expect((json.output + plain.output).replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
    expect(misspelt).toMatchObject({ code: 1, output: expect.stringContaining('case-events, dead-letters') });
    expect(absent).toMatchObject({ code: 1, output: expect.stringContaining('Check CASELINE_NAMESPACE') });
  });

  test('a reader whose topic is made anew goes on from its beginning', async () => {
    const { kafka, name } = shared.ns;
    const topic = `${name}.remade`;
    async function fill(values: string[]) {
      await withAdmin(kafka, (admin) => admin.createTopics({ topics: [{ topic }], waitForLeaders: false }));
      await send(
        kafka,
        topic,
        values.map((value) => ({ value })),
      );
    }
    const remove = () => withAdmin(kafka, (admin) => admin.deleteTopics({ topics: [topic] }));
    const reader = new TopicReader(kafka, topic);
    onTestFinished(() => reader.close().then(remove));
    await fill(['old', 'older', 'oldest']);
    await reader.open('end');

    await remove();
    await fill(['new']);

    const records = await until(
      () => reader.read().catch(() => []),
      ({ length }) => length > 0,
    );
    expect(records.map(({ value }) => `${value}`)).toEqual(['new']);
  });

  test('a transaction that no record could hold loses no step, and says how many open tasks it leaves out', async () => {
    const { api } = shared;
    const crowd = Array.from({ length: 10 }, (_, index) => `${index}`.repeat(250)).join();
    const id = 'x'.repeat(250);
    const loop = model('large').parallel('fork').task(id, ASYNC_BEFORE).exclusive('again');
    await api.deploy(loop.to(id).from('fork').userTask('ask', { 'camunda:candidateUsers': crowd }, times(450)));

    const large = await api.run('large');

    const events = await published('large');
    await expectHistory(large.id, events);
    expect(JSON.stringify(events.map(({ steps }) => steps)).length).toBeGreaterThan(2 ** 21);
    const { openTasks, openTasksLeftOut } = events.at(-1);
    expect([events[0].openTasks, openTasksLeftOut > 0, openTasks.length + openTasksLeftOut]).toEqual([null, true, 450]);
  });
});
