import { randomUUID } from 'node:crypto';
import { BasicAuthInterceptor, Client, Variables } from 'camunda-external-task-client-js';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { missingHandlers } from '../../cli/check/unmet-needs.js';
import { projectOf } from '../../cli/project.js';
import { Fetches } from '../../store/external/fetches.js';
import { workFacts } from '../../store/health/work.js';
import { Overload } from '../../store/overload.js';
import { everything } from '../../store/rights/sight.js';
import { findSetAside } from '../../store/tasks/set-aside.js';
import { extensions, inputOutput, model, multiInstance, tag } from '../engine/model-builder.js';
import { Api, inParallel, waiting } from '../support/api.js';
import { until } from '../support/until.js';
import { startVerified } from '../support/verified.js';
import { Fetcher } from './fetcher.js';
import { runJavaWorker, testWithJava } from './java-worker.js';

const config = {
  tasks: { own: () => ({}) },
  externalTasks: {
    job: {},
    other: {},
    priced: { variables: { amount: 'Double', due: 'Date', order: 'com.acme.Order' } },
    'java-read': { variables: { price: 'Double' } },
  },
  rights: {
    closed: { read: { roles: ['auditor'] } },
    reserved: { read: { roles: ['auditor'] }, serve: { users: ['trusted'] } },
  },
};
const { api, store, stop } = await startVerified(config, { CASELINE_AUDIT_STORE: 'true' });
afterAll(stop);

const asWorker = (user: string) => api.as(user, { roles: ['external-worker'] });
const workerApi = await asWorker('billing');
const [one, two] = [new Fetcher(workerApi, 'one'), new Fetcher(workerApi, 'two')];
const job = { 'camunda:topic': 'job' };
const read = ({ id }) => api.get(`/v1/cases/${id}`);
const incidentOf = async ({ id }) => (await api.caseWhen(id, ({ incidents }) => incidents[0])).incidents[0];

await api.deploy(model('job').serviceTask('work', job).end().boundary('declined', 'work', { error: 'DECLINED' }));

/** Starts a case that no other test's fetch matches. `own` is the filter that finds its tasks. */
async function start(type = 'job', dossier = {}) {
  const own = { businessKey: randomUUID() };
  return { ...(await read(await api.start(type, dossier, own))), own };
}

async function locked(type = 'job', dossier = {}) {
  const found = await start(type, dossier);
  return { found, task: await one.next('job', found.own) };
}

/** Its lock has run out, and the scheduler has noticed. */
async function expired() {
  const found = await start();
  const task = await one.next('job', { ...found.own, lockDuration: 1 });
  await api.caseWhen(found.id, ({ tasks }) => tasks[0].status === 'open');
  return { found, task };
}

describe("Camunda's own clients", () => {
  test('in JavaScript complete, fail and throw errors, on task types that the config does not name', async () => {
    const order = model('js').serviceTask('js-pay').serviceTask('js-decline');
    await api.deploy(
      order.boundary('no', 'js-decline', { error: 'DECLINED', messageVariable: 'why' }).serviceTask('js-flaky'),
    );
    const client = new Client({
      baseUrl: `${api.url}/engine-rest`,
      interceptors: new BasicAuthInterceptor({ username: 'any', password: workerApi.token }),
      asyncResponseTimeout: 1000,
      interval: 1,
      maxParallelExecutions: 1,
    });
    onTestFinished(() => client.stop());
    const due = new Date('2030-01-31T16:00:00Z');
    const seen = [];
    client.subscribe('js-pay', async ({ task, taskService }) => {
      await taskService.unlock(task);
      await taskService.lock(task, 60_000);
      await taskService.extendLock(task, 60_000);
      await taskService.complete(
        task,
        new Variables().setAll({ due, total: task.variables.get('lines')[0].price * 2 }),
      );
    });
    client.subscribe('js-decline', async ({ task, taskService }) => {
      seen.push(task.variables.get('due'));
      await taskService.handleBpmnError(task, 'DECLINED', 'No funds', new Variables().set('bank', { code: 51 }));
    });
    client.subscribe('js-flaky', async ({ task, taskService }) => {
      seen.push([task.retries, task.errorMessage]);
      await taskService.handleFailure(task, {
        errorMessage: 'Down',
        retries: (task.retries ?? 2) - 1,
        retryTimeout: 1,
      });
    });

    const found = await api.start('js', { lines: [{ price: 1.25 }] });

    expect(await incidentOf(found)).toMatchObject({ elementId: 'js-flaky', code: 'WORKER_FAILED', message: 'Down' });
    expect(seen).toEqual([due, [null, null], [1, 'Down']]);
    expect((await read(found)).dossier).toMatchObject({
      total: 2.5,
      due: due.toISOString(),
      why: 'No funds',
      bank: { code: 51 },
    });
  });

  testWithJava('in Java do so too, and read each variable in the class that it was written in', async () => {
    const order = model('java').serviceTask('java-write', {}, extensions(inputOutput({}, { output: '${local}' })));
    order.serviceTask('java-read').serviceTask('java-decline');
    await api.deploy(order.boundary('no', 'java-decline', { error: 'DECLINED' }).serviceTask('java-flaky'));
    const found = await api.start('java', { price: 100 });

    const incident = await Promise.race([runJavaWorker(`${api.url}/engine-rest`, workerApi.token), incidentOf(found)]);

    const { classes, ...dossier } = (await read(found)).dossier;
    expect(incident.message).toBe('0 left after: 1 left after: 2 left after: null');
    expect(classes).toEqual({
      ...{ short: 'Short', integer: 'Integer', long: 'Long', double: 'Double', price: 'Double', progress: 'Long' },
      ...{ boolean: 'Boolean', string: 'String', date: 'Date', bytes: 'byte[]', null: 'null', output: 'String' },
      ...{ address: 'Address', addresses: 'ArrayList', json: 'String', xml: 'String' },
    });
    expect(dossier).toMatchObject({
      ...{ string: 'Größe', date: '2030-01-31T16:00:00.000Z', json: { a: [1] }, output: 'mapped', balance: 3 },
      address: { street: 'Quay Street', floor: 2 },
      values: ['Quay Street', '2030-01-31T16:00:00Z', -1, 'json', 'xml'],
      thrown: ['BadRequestException', 'NotFoundException', 'BadRequestException'],
    });
  });
});

describe('a fetch', () => {
  test("shows a task in Camunda's words, with those of the process that it is in", async () => {
    const properties = tag('camunda:properties', {}, tag('camunda:property', { name: 'desk', value: 'north' }));
    const inner = model('inner', { 'camunda:versionTag': 'v2.1' });
    await api.deploy(
      inner.serviceTask(
        'step',
        { ...job, 'camunda:taskPriority': '7' },
        extensions(properties, inputOutput({ n: '${1}' })),
      ),
    );
    await api.deploy(model('outer').call('call', 'inner'));
    const found = await start('outer');
    const filters = {
      processDefinitionKey: 'inner',
      processDefinitionIdIn: ['inner:1'],
      processDefinitionVersionTag: 'v2.%',
    };

    const task = await one.next('job', { ...found.own, ...filters, includeExtensionProperties: true });

    expect(task).toMatchObject({
      ...{ id: found.tasks[0].id, topicName: 'job', workerId: 'one', activityId: 'step', priority: 7, retries: null },
      ...{
        processInstanceId: found.id,
        processDefinitionKey: 'inner',
        processDefinitionVersionTag: 'v2.1',
        ...found.own,
      },
      lockExpirationTime: expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}\+0000$/),
      extensionProperties: { desk: 'north' },
      variables: { n: { type: 'Integer', value: 1, valueInfo: {} } },
    });
  });

  test.each([
    [{ processDefinitionKey: 'job', processDefinitionKeyIn: [], tenantIdIn: [], withoutTenantId: true }, 1],
    [{ processDefinitionKey: 'other' }, 0],
    [{ processDefinitionKey: 'job', processDefinitionKeyIn: ['other'] }, 0],
    [{ processDefinitionId: 'job:1', tenantIdIn: [store.db.namespace] }, 1],
    [{ processDefinitionIdIn: ['job:2'] }, 0],
    [{ processDefinitionVersionTag: '%' }, 0],
    [{ processVariables: { size: 3, region: 'south' } }, 1],
    [{ processVariables: { size: '3' } }, 0],
    [{ businessKey: 'another' }, 0],
    [{ processVariables: {}, variables: null, lockDuration: '5000', localVariables: 'false', unheardOf: 1 }, 1],
  ])('with %j gets %i', async (filter, count) => {
    const { own } = await start('job', { size: 3, region: 'north' });

    expect(await one.fetch('job', { ...own, ...filter }, { sorting: null, usePriority: null })).toHaveLength(count);
  });

  test.each([
    [{}, ['item', 'items', 'loopCounter', 'nrOfActiveInstances', 'nrOfCompletedInstances', 'nrOfInstances']],
    [{ variables: ['item', 'unset'] }, ['item']],
    [{ variables: [] }, []],
    [{ localVariables: true }, ['item', 'loopCounter']],
  ])('with %j shows the variables %j', async (wish, names) => {
    const each = multiInstance({ 'camunda:collection': '${items}', 'camunda:elementVariable': 'item' });
    await api.deploy(model('each').serviceTask('job', {}, each));
    const { own } = await start('each', { items: ['a', 'b'] });

    const tasks = await one.fetch('job', { ...own, ...wish });

    expect(tasks.map(({ variables }) => Object.keys(variables).sort())).toEqual([names, names]);
  });

  test('gives the highest priority first, or sorts by age, and keeps a share for the bulk lane', async () => {
    await api.deploy(model('urgent').serviceTask('job', { 'camunda:taskPriority': '5' }));
    const own = { businessKey: randomUUID() };
    const ids = [];
    for (const type of ['job', 'urgent', 'job']) ids.push((await api.start(type, {}, own)).id);
    async function order(more) {
      const tasks = await one.fetch('job', own, { maxTasks: 20, ...more });
      for (const task of tasks) await one.send(task, 'unlock');
      return tasks.map((task) => ids.indexOf(task.processInstanceId));
    }
    const sorting = [{ sortBy: 'createTime', sortOrder: 'desc' }];

    expect(await order({ usePriority: true })).toEqual([1, 0, 2]);
    expect(await order({ usePriority: true, sorting })).toEqual([1, 2, 0]);
    expect(await order({ sorting })).toEqual([2, 1, 0]);

    for (const priority of ['low', ...Array(9).fill('normal')])
      ids.push((await api.start('job', {}, { ...own, priority })).id);
    expect((await order({})).indexOf(3)).toBe(9);
  });

  test('gets no task that a handler serves, and none that is inline', async () => {
    await api.deploy(model('inline').inlineTask('other'));
    const { tasks, businessKey } = await api.run('inline', {}, { businessKey: randomUUID() });

    expect(tasks).toMatchObject([{ status: 'unserved', pool: 'backend' }]);
    expect(await one.fetch('other', { businessKey })).toEqual([]);
    expect(await one.verdict(tasks[0], 'lock', { lockDuration: 1000 })).toBe('404 TASK_NOT_FOUND');
    await api.post(`/v1/cases/${tasks[0].caseId}/cancel`, {}, waiting);
  });

  test("waits for the case's lock, and for a pause to end", async () => {
    await api.deploy(model('both').parallel('split').serviceTask('a', job).from('split').serviceTask('b', job));
    const { own } = await start('both');

    const [first, ...others] = await one.fetch('job', own);
    await api.post('/v1/task-types/job/pause');
    await one.send(first, 'complete');
    const whilePaused = await one.fetch('job', own);
    const second = two.next('job', own);
    await api.post('/v1/task-types/job/resume');

    expect([first.activityId, others, whilePaused, (await second).activityId]).toEqual(['a', [], [], 'b']);
  });

  test("gets past a paused type's backlog to another topic, and takes no more than it asked for", async () => {
    await api.deploy(model('behind').serviceTask('priced'));
    const own = { businessKey: randomUUID() };
    await inParallel(8, 8, () => api.start('job', {}, own));
    await inParallel(3, 3, () => api.start('behind', {}, own));
    await api.post('/v1/task-types/job/pause');
    onTestFinished(() => api.post('/v1/task-types/job/resume'));
    const topics = ['job', 'priced'].map((topicName) => ({ topicName, lockDuration: 600_000, ...own }));

    expect(await one.fetch('', {}, { topics, maxTasks: 1, asyncResponseTimeout: 60_000 })).toMatchObject([
      { topicName: 'priced' },
    ]);
    expect(await one.fetch('priced', own)).toHaveLength(2);
  });

  test('locks nothing for a worker that has hung up', async () => {
    const own = { businessKey: randomUUID() };
    const hangUp = new AbortController();
    const body = JSON.stringify(two.bodyOf('job', own, { asyncResponseTimeout: 60_000 }));
    const headers = { authorization: `Bearer ${workerApi.token}`, 'content-type': 'application/json' };
    const url = `${api.url}/engine-rest/external-task/fetchAndLock`;
    const gone = fetch(url, { method: 'POST', headers, body, signal: hangUp.signal }).catch(() => {});
    await untilPolledFor(own);
    hangUp.abort();
    await gone;

    const patient = one.next('job', own);
    await api.start('job', {}, own);

    expect(await api.get(`/v1/tasks/${(await patient).id}`)).toMatchObject({ holder: 'one', attempt: 1 });
  });

  test('ends for a worker whose key is revoked while it waits', async () => {
    const own = { businessKey: randomUUID() };
    const key = await api.post('/v1/api-keys', { user: 'leaver', roles: ['external-worker'] });
    const poll = new Fetcher(new Api(api.url, key.token)).next('job', own).catch((error) => error.message);
    await untilPolledFor(own);

    await api.post(`/v1/api-keys/${key.id}/revoke`);
    await api.start('job', {}, own);

    expect(await poll).toContain('The API key is revoked.');
  });

  /** The first search is the fetch's own, and the second that of its long poll. */
  async function untilPolledFor({ businessKey }) {
    const { query } = store.db;
    let searches = 0;
    store.db.query = (sql, parameters) => {
      if (`${parameters?.[0]}`.includes(businessKey)) searches++;
      return query.call(store.db, sql, parameters);
    };
    await until(() => searches >= 2).finally(() => Object.assign(store.db, { query }));
  }

  test('passes over a task that cannot be locked', async () => {
    const own = { businessKey: randomUUID() };
    const [broken, sound] = [await api.start('job', {}, own), await api.start('job', {}, own)];
    const setVersion = (version) =>
      store.db.query('update caseline.cases set version = $2 where id = $1', [broken.id, version]);
    await setVersion(99);
    onTestFinished(() => setVersion(1));
    const errors = [];
    const fetches = new Fetches({ ...store, log: { error: ({ caseId }) => errors.push(caseId) } });

    const tasks = await fetches.lock(
      {
        ...{
          worker: { id: 'one', user: 'billing' },
          maxTasks: 1,
          lockMs: [600_000],
          signal: new AbortController().signal,
        },
        search: { topics: [{ taskType: 'job', ...own }], sight: everything, byPriority: true, newestFirst: false },
        audit: (caseIds) => ({ ...auditRecord, id: randomUUID(), caseIds }),
      },
      Infinity,
    );

    expect([tasks.map(({ caseId }) => caseId), errors]).toEqual([[sound.id], [broken.id]]);
  });

  const auditRecord = {
    ...{ at: Date.now(), requestId: randomUUID(), address: null, user: 'billing', roles: [], signedInWith: null },
    ...{ keyId: null, operation: 'fetch', target: null, outcome: 'changed', code: null, count: 1 },
  };
});

describe('a lock', () => {
  test('lasts through a migration, and ends with a move', async () => {
    await api.deploy(model('changing').serviceTask('old', job).userTask('next'));
    const [migrated, moved] = [await locked('changing'), await locked('changing')];
    await api.deploy(model('changing').serviceTask('new', job).userTask('added'));

    await api.post(`/v1/cases/${migrated.found.id}/migrate`, { mapping: { old: 'new' } });
    await api.post(`/v1/cases/${moved.found.id}/move`, { cancel: ['old'], start: ['next'] }, waiting);
    await api.caseWhen(migrated.found.id, ({ version }) => version === 2);

    expect(await one.verdict(migrated.task, 'complete')).toBe('204');
    expect(await one.verdict(moved.task, 'complete')).toBe('404 TASK_NOT_FOUND');
    expect((await read(migrated.found)).tasks).toMatchObject([{ elementId: 'added' }]);
    expect(await read(moved.found)).toMatchObject({ tasks: [{ elementId: 'next' }], lock: null });
  });

  test('is only for its worker, signed in as the same user', async () => {
    const { found, task } = await locked();
    const namesake = new Fetcher(await asWorker('shipping'), 'one');
    const body = { errorCode: 'DECLINED', lockDuration: 1000, newDuration: 1000 };

    for (const verb of ['complete', 'failure', 'bpmnError', 'lock', 'extendLock'])
      for (const other of [two, namesake])
        expect(await other.verdict(task, verb, body), verb).toBe('400 TASK_NOT_STARTED');
    expect(await namesake.verdict(task, 'unlock')).toBe('403 NOT_ALLOWED');
    expect(await two.fetch('job', found.own)).toEqual([]);

    expect(await one.verdict(task, 'complete')).toBe('204');
    expect((await read(found)).status).toBe('completed');
    expect(await one.verdict(task, 'complete')).toBe('404 TASK_NOT_FOUND');
  });

  test('that expires costs no retry, however often', async () => {
    const { found, task } = await locked();
    await one.send(task, 'failure', { retries: 1, errorMessage: 'Down', errorDetails: 'at line 1\0' });

    for (let lapses = 0; lapses < 6; lapses++) await one.next('job', { ...found.own, lockDuration: 1 });

    const again = await two.next('job', found.own);
    expect(again).toMatchObject({ retries: 1, errorMessage: 'Down', errorDetails: 'at line 1\ufffd' });
    expect(await one.verdict(task, 'complete')).toBe('400 TASK_NOT_STARTED');
    expect((await api.steps(found.id)).at(-1)).toMatchObject({ type: 'ResultRefused', code: 'ATTEMPT_SUPERSEDED' });
  });

  test('that has expired cannot be extended, but its result counts until another worker has the task', async () => {
    const { found, task } = await expired();

    expect(await one.verdict(task, 'extendLock', { newDuration: 1000 })).toBe('400 LEASE_NOT_RENEWABLE');
    expect(await one.verdict(task, 'complete', { variables: { late: { value: true } } })).toBe('204');
    expect(await read(found)).toMatchObject({ status: 'completed', dossier: { late: true } });
  });

  test('that has expired counts for nothing once an operator has unlocked the case', async () => {
    const { found, task } = await expired();
    await api.post(`/v1/cases/${found.id}/unlock`);
    await api.caseWhen(found.id, ({ lock }) => lock === null);

    expect(await one.verdict(task, 'complete')).toBe('400 LEASE_NOT_RENEWABLE');
  });

  test('can be completed again under the same Idempotency-Key', async () => {
    const { task } = await locked();
    const path = `/engine-rest/external-task/${task.id}/complete`;
    const send = () => workerApi.call('POST', path, { workerId: 'one' }, { 'idempotency-key': task.id });

    expect([(await send()).status, (await send()).status]).toEqual([204, 204]);
  });

  test('may be as long as Java can say', async () => {
    const { task } = await locked();

    expect(await one.verdict(task, 'extendLock', { newDuration: 2 ** 63 })).toBe('204');
  });

  test('ends with its case, and work that was done all the same is reported if nothing will undo it', async () => {
    await api.deploy(model('undone').serviceTask('job').end().undoneBy('undo', 'job'));
    const { found, task } = await locked('undone');
    await api.post(`/v1/cases/${found.id}/cancel`, {}, waiting);

    expect([await two.verdict(task, 'complete'), (await read(found)).incidents]).toEqual(['404 TASK_NOT_FOUND', []]);
    expect(await one.verdict(task, 'complete')).toBe('404 TASK_NOT_FOUND');
    expect((await read(found)).incidents).toMatchObject([{ code: 'CANCELLED_TASK_SUCCEEDED' }]);
  });
});

describe('a failure', () => {
  test('keeps the task back for its retryTimeout, with the variables that came with it', async () => {
    const { found, task } = await locked();
    const data = { variables: { tries: { value: 1 } }, localVariables: { page: { type: 'Long', value: 7 } } };

    await one.send(task, 'failure', { retries: 9, retryTimeout: 600_000, ...data });

    expect(await one.fetch('job', found.own)).toEqual([]);
    expect(await read(found)).toMatchObject({ tasks: [{ status: 'retrying' }] });
    expect((await read(found)).dossier).toEqual({ tries: 1 });
    await one.send(task, 'unlock');
    expect(await one.next('job', found.own)).toMatchObject({
      retries: 9,
      errorMessage: null,
      variables: { page: data.localVariables.page },
    });
  });

  test('without retries is an incident, after whose retry the worker counts afresh', async () => {
    const { found, task } = await locked();
    await one.send(task, 'failure', { errorMessage: 'Down', errorDetails: 'at line 1' });
    const incident = await incidentOf(found);

    await api.post(`/v1/incidents/${incident.id}/retry`);

    expect(incident).toMatchObject({ message: 'Down', stack: 'at line 1' });
    expect(await one.next('job', found.own)).toMatchObject({ retries: null, errorMessage: 'Down' });
  });

  test("meets the model's error rules, which see its details and its variables", async () => {
    const expression = '${externalTask.errorDetails == "410" && isFinal}';
    const rule = extensions(tag('camunda:errorEventDefinition', { errorRef: 'error1', expression }));
    await api.deploy(
      model('ruled').serviceTask('job', {}, rule).boundary('gone', 'job', { error: 'GONE' }).userTask('tell'),
    );
    const { found, task } = await locked('ruled');

    await one.send(task, 'failure', { retries: 3, errorDetails: '410', localVariables: { isFinal: { value: true } } });

    await api.caseWhen(found.id, ({ tasks }) => tasks[0]?.elementId === 'tell');
  });

  test('may bring a variable that interrupts its task', async () => {
    await api.deploy(
      model('watched').serviceTask('job').boundary('stop', 'job', { condition: '${halt}' }).userTask('look'),
    );
    const { found, task } = await locked('watched', { halt: false });

    expect(await one.verdict(task, 'failure', { variables: { halt: { value: true } } })).toBe('204');
    expect(await read(found)).toMatchObject({ tasks: [{ elementId: 'look' }], incidents: [] });
  });

  test('is what a BPMN error becomes that nothing catches', async () => {
    const { found, task } = await locked();

    expect(await one.verdict(task, 'bpmnError', { errorCode: 'UNHEARD' })).toBe('204');
    expect((await incidentOf(found)).code).toBe('ERROR_NOT_CAUGHT');
  });
});

describe('a variable', async () => {
  await api.deploy(model('twice').serviceTask('job').serviceTask('priced'));
  const json = { objectTypeName: 'a.B', serializationDataFormat: 'application/json' };

  test.each([
    [{ value: 2 ** 31 }, 2 ** 31, { type: 'Long', value: 2 ** 31 }],
    [{ value: [1] }, [1], { type: 'Object', value: '[1]', valueInfo: { objectTypeName: 'java.util.ArrayList' } }],
    [{ type: 'long', value: '5' }, 5, { type: 'Long', value: 5 }],
    [{ type: 'Boolean', value: 'true' }, true, { type: 'Boolean', value: true }],
    [{ type: 'String', value: 5, valueInfo: { objectTypeName: null } }, '5', { type: 'String', value: '5' }],
    [{ type: 'String', value: '2030-01-31T16:00:00.000Z' }, '2030-01-31T16:00:00.000Z', { type: 'String' }],
    [
      { type: 'Date', value: '2030-01-31T17:00:00.000+0100' },
      '2030-01-31T16:00:00.000Z',
      { type: 'Date', value: '2030-01-31T16:00:00.000+0000' },
    ],
    [{ type: 'Json', value: '"a"' }, 'a', { type: 'Json', value: '"a"' }],
    [
      { type: 'Object', value: '{"a":1}', valueInfo: json },
      { a: 1 },
      { type: 'Object', value: '{"a":1}', valueInfo: json },
    ],
    [{ type: 'Integer', value: null }, null, { type: 'Null', value: null }],
  ])('sent as %j is stored as %j', async (sent, stored, fetched) => {
    const { found, task } = await locked('twice');

    await one.send(task, 'complete', { variables: { it: sent } });

    expect((await read(found)).dossier).toEqual({ it: stored });
    expect((await one.next('priced', found.own)).variables.it).toMatchObject(fetched);
  });

  test("has the config's type, else the one that it was written in, as long as its value fits", async () => {
    const { found, task } = await locked('twice', { amount: 100, due: 'soon', order: { id: 1 } });
    const variables = { count: { type: 'Long', value: 1 }, result: { type: 'Object', value: '{}', valueInfo: json } };
    await one.send(task, 'complete', { variables });
    await api.post(`/v1/cases/${found.id}/edit`, { dossier: { count: 2, result: 'none' } });
    await api.caseWhen(found.id, ({ dossier }) => dossier.count === 2);

    expect((await one.next('priced', { ...found.own, deserializeValues: true })).variables).toMatchObject({
      ...{ amount: { type: 'Double' }, due: { type: 'String' }, count: { type: 'Long' }, result: { type: 'String' } },
      order: { type: 'Object', value: { id: 1 }, valueInfo: { objectTypeName: 'com.acme.Order' } },
    });
  });

  test('is refused with the cause and the fix if it cannot be held, and the worker keeps its task', async () => {
    const { found, task } = await locked();
    const java = { objectTypeName: 'a.B', serializationDataFormat: 'application/x-java-serialized-object' };
    const refusals = [
      [
        { type: 'Object', value: 'rO0AB', valueInfo: java },
        /"it" is serialised as application\/x-java.* as application\/json/,
      ],
      [{ type: 'File', value: 'AA==', valueInfo: { filename: 'a' } }, /"it" is a file.*link/],
      [{ type: 'Long', value: '9007199254740993' }, /variables.it has more digits.*as strings/],
      [{ type: 'Json', value: '{"id":9007199254740993}' }, /variables.it.id has more digits/],
      [{ type: 'Short', value: 40_000 }, /"it" is no Short.*16 bits/],
      [{ type: 'Date', value: '2030-02-30T00:00:00.000+0000' }, /"it" is no Date/],
      [{ type: 'Json', value: '{' }, /"it" is no Json/],
      [{ type: 'Money', value: 1 }, /the type "Money".*Use one of String/],
      [{ value: 'secret', valueInfo: { transient: true } }, /"it" is transient/],
      [{ value: 'a\0' }, /contains a NUL/],
      [{ value: 'x'.repeat(600_000) }, /limit is 524288/],
      ['bare', /body.variables.it must be object/],
    ];

    for (const [it, message] of refusals) {
      expect(await one.send(task, 'complete', { variables: { it } })).toMatchObject({
        status: 400,
        headers: { 'content-type': 'application/json' },
        body: { type: 'InvalidRequestException', message: expect.stringMatching(message) },
      });
    }
    expect(await read(found)).toMatchObject({ dossier: {}, tasks: [{ status: 'started', attempt: 1 }] });
  });

  test('is checked even if its name has a line break', async () => {
    const { task } = await locked();

    expect(await one.verdict(task, 'complete', { variables: { 'a\nb': 7 } })).toBe('400 REQUEST_INVALID');
  });

  test('can be set only while the worker has a task of the case', async () => {
    const { found, task } = await locked();
    const set = async (body) =>
      (await workerApi.call('POST', `/engine-rest/process-instance/${found.id}/variables`, body)).status;
    const modifications = { done: { value: 1 } };

    expect([await set({ workerId: 'two', modifications }), await set({ deletions: ['done'] })]).toEqual([400, 400]);
    expect(await set({ modifications })).toBe(204);
    await one.send(task, 'unlock');
    expect(await set({ modifications: { done: { value: 2 } } })).toBe(400);
    expect((await read(found)).dossier).toEqual({ done: 1 });
  });
});

describe('a worker', () => {
  test('sees nothing but what it fetches, and no type that is closed to it', async () => {
    const trusted = new Fetcher(await asWorker('trusted'));
    for (const type of ['closed', 'reserved']) await api.deploy(model(type).serviceTask('job'));
    const [open, closed, reserved] = [await start(), await start('closed'), await start('reserved')];

    expect((await workerApi.call('GET', `/v1/cases/${open.id}`)).status).toBe(404);
    for (const path of ['cases', 'tasks', 'case-types']) expect((await workerApi.get(`/v1/${path}`)).items).toEqual([]);
    for (const { own, tasks } of [closed, reserved]) {
      expect(await one.fetch('job', own)).toEqual([]);
      expect(await one.verdict(tasks[0], 'lock', { lockDuration: 1000 })).toBe('404 TASK_NOT_FOUND');
    }
    expect([await trusted.fetch('job', closed.own), await trusted.fetch('job', reserved.own)]).toMatchObject([
      [],
      [{}],
    ]);
  });

  test('is in the audit log with each task that it gets, and not with its empty polls', async () => {
    const audited = new Fetcher(await asWorker('audited'));
    const found = await start();
    await audited.fetch('nothing');
    await audited.send(await audited.next('job', found.own), 'complete');

    const { items } = await until(
      () => api.get('/v1/audit?user=audited'),
      (page) => page.items.some(({ operation }) => operation === 'completeExternalTask'),
    );

    expect(items.map(({ operation, caseIds }) => `${operation} ${caseIds}`).sort()).toEqual([
      `completeExternalTask ${found.id}`,
      `fetchExternalTasks ${found.id}`,
    ]);
  });

  test.each([
    ['/engine-rest/external-task/fetchAndLock', 'guessed', 401],
    ['/engine-rest/external-task/fetchAndLock', workerApi.token, 200],
    ['/v1/messages', api.token, 401],
  ])('that sends a password to %s gets its due (%#)', async (path, password, status) => {
    const authorization = `Basic ${Buffer.from(`worker:${password}`).toString('base64')}`;

    expect((await api.call('POST', path, one.bodyOf('nothing'), { authorization })).status).toBe(status);
  });

  test.each([
    ['fetchAndLock', one.bodyOf('job', { tenantIdIn: ['acme'] }), 400, /tenantIdIn of topic "job" leaves out/],
    ['fetchAndLock', one.bodyOf('job', { processVariables: { a: { value: 1 } } }), 400, /compare "a" with an object/],
    ['fetchAndLock', one.bodyOf('job', { lockDuration: 0 }), 400, /topics.0.lockDuration/],
    ['fetchAndLock', one.bodyOf('a\0'), 400, /topicName must hold neither NUL/],
    ['fetchAndLock', one.bodyOf('job', {}, { asyncResponseTimeout: 1_800_001 }), 400, /asyncResponseTimeout/],
    [
      'fetchAndLock',
      one.bodyOf('job', {}, { sorting: [{ sortBy: 'id', sortOrder: 'asc' }] }),
      400,
      /sortBy must be one of "createTime"/,
    ],
    ['fetchAndLock', '{', 400, /not JSON/],
    ['count', {}, 404, /no route POST \/engine-rest\/external-task\/count.*only the calls of a worker/],
  ])('is told what is wrong with a call of %s (%#)', async (path, body, status, message) => {
    expect(await workerApi.call('POST', `/engine-rest/external-task/${path}`, body)).toMatchObject({
      status,
      body: { type: expect.stringMatching(/Exception$/), message: expect.stringMatching(message) },
    });
  });
});

test('archiving a case drops what its workers said of their failures and their variables', async () => {
  const { found, task } = await locked();
  await one.send(task, 'failure', { errorMessage: 'Card of Ada', errorDetails: 'Ada again', retries: 1 });
  await one.send(await one.next('job', found.own), 'complete', { variables: { Ada: { type: 'Long', value: 1 } } });
  await api.caseWhen(found.id, ({ status }) => status === 'completed');
  const rows = () =>
    store.db.query(
      'select tasks::text, variable_types::text from caseline.tasks join caseline.cases on cases.id = case_id where case_id = $1',
      [found.id],
    );
  const before = await rows();

  await api.post(`/v1/cases/${found.id}/archive`);

  expect(before).toEqual([{ tasks: expect.stringContaining('Ada'), variable_types: expect.stringContaining('Ada') }]);
  expect(await until(rows, ([row]) => row.variable_types === null)).toEqual([
    { tasks: expect.not.stringContaining('Ada'), variable_types: null },
  ]);
});

describe('a task type that the config names as external', () => {
  test('is no fault while it waits, but counts as backlog', async () => {
    await until(
      async () =>
        (await store.db.query('select from caseline.parked_commands where pause_id is not null')).length === 0,
    );
    const [{ count }] = await store.db.query(
      `select count(*)::int from caseline.tasks where status = 'open' and spec ->> 'pool' = 'external'`,
    );
    const isFull = () => new Overload({ ...store, policy: { limits: { backlog: count + 1 } } }).isFull('bulk');
    const wasFull = await isFull();

    const { tasks } = await start();

    expect([wasFull, await isFull()]).toEqual([false, true]);
    expect(tasks).toMatchObject([{ status: 'open', pool: 'external' }]);
    const { unservedTasks, externalTasks } = await workFacts(store.db);
    expect([unservedTasks, externalTasks.reduce((sum, each) => sum + each.count, 0)]).toEqual([[], count + 1]);
  });

  test('is found by a worker that has been given a handler for it since', async () => {
    await api.deploy(model('moved').serviceTask('other'));
    const { tasks } = await start('moved');

    expect(await findSetAside(store, ['external'], new Map([['other', 9]]))).toMatchObject([{ taskId: tasks[0].id }]);
  });

  test('needs no handler, unless its task is inline', async () => {
    const findings = missingHandlers(
      await model().serviceTask('job').inlineTask('other').build(),
      projectOf('.', 'test', config),
    );

    expect(findings).toMatchObject([{ elementId: 'other', fix: expect.stringContaining('cannot be fetched') }]);
  });

  test.each([
    [{ ...config, externalTasks: { own: {} } }, /externalTasks.own has a handler too/],
    [{ externalTasks: { a: { variables: { b: 'Float' } } } }, /externalTasks.a.variables.b must be one of String/],
    [{ pools: ['external'] }, /may not be "external"/],
  ])('is checked at the start (%#)', (faulty, message) => {
    expect(() => projectOf('.', 'test', faulty)).toThrow(message);
  });
});
