import { beforeAll, expect, test } from 'vitest';
import { model } from '../engine/model-builder.js';
import { Fetcher } from '../external/fetcher.js';
import { inParallel, waiting } from '../support/api.js';
import { asking, serveForTest, sharedNamespace, testProject } from '../support/on-stack.js';
import { testWithKafka } from '../support/relay.js';
import { describeOnStack } from '../support/stack.js';
import { lagOf, untilGroupHas } from '../support/topics.js';
import { gate, until } from '../support/until.js';

const oneTask = model('job').serviceTask('work', asking).end();
const backendOnly = ['--pools', 'backend'];
/** For a test that counts calls: on a busy machine a short lease can end, and its task then runs again. */
const longLease = { CASELINE_WORKER_LEASE_MS: '600000' };
const groupOf = (ns) => `${ns.name}.workers.backend`;

describeOnStack('workers', () => {
  const shared = sharedNamespace({ CASELINE_TASK_RETRY_DELAY_MS: '200' }, testProject, 'api,processor');
  beforeAll(async () => void (await shared.api.deploy(oneTask)));
  const startWorker = (env = {}, args: string[] = []) => serveForTest(shared.ns, 'worker', env, args);

  testWithKafka('a second worker process takes a share of the tasks', async () => {
    const { ns, api, board } = shared;
    const workers = await Promise.all([startWorker(longLease), startWorker(longLease)]);
    await untilGroupHas(ns.kafka, groupOf(ns), 2);

    await inParallel(200, 20, () => api.run('job'));

    expect(board.calls).toHaveLength(200);
    for (const { pid } of workers) expect(board.calls.filter((call) => call.pid === pid).length).toBeGreaterThan(50);
  });

  testWithKafka('a slow handler causes no rebalance, keeps its lease, and leaves the backlog as lag', async () => {
    // Given a worker whose two slots are both held
    const { ns, api, board } = shared;
    const worker = await startWorker({ CASELINE_WORKER_CONCURRENCY: '2' }, backendOnly);
    const slow = gate();
    board.handler = () => slow.opened;
    const jobs = await inParallel(10, 1, () => api.start('job'));
    await until(() => board.calls.length === 2);

    // When they are held for longer than two Kafka sessions and three leases
    await until(() => ns.count(`caseline.tasks where status = 'started' and wake_at > created_at + interval '9 s'`));

    // Then
    expect(await lagOf(ns.kafka, groupOf(ns), `${ns.name}.tasks.backend`)).toBe(8);
    slow.open();
    for (const { id } of jobs) await api.completed(id);
    expect(board.calls.map(({ attempt }) => attempt)).toEqual(Array(10).fill(1));
    expect(worker.output.match(/Joined the group/g)).toHaveLength(1);
  });

  test('a failing task is retried with growing delays, becomes an incident, and can be retried from there', async () => {
    const { api, board } = shared;
    await startWorker(longLease);
    board.handler = () => Promise.reject(new Error('The bank is down.'));

    const stuck = await api.run('job');

    expect(stuck.incidents).toMatchObject([
      { elementId: 'work', code: 'HANDLER_FAILED', message: 'The bank is down.' },
    ]);
    const { items } = await api.get(`/v1/cases/${stuck.id}/history`);
    const failedAt = items.filter(({ steps }) => steps[0].type === 'TaskFailed').map(({ at }) => Date.parse(at));
    expect(failedAt[1] - failedAt[0]).toBeGreaterThanOrEqual(200);
    expect(failedAt[2] - failedAt[1]).toBeGreaterThanOrEqual(800);

    board.handler = () => ({ paid: true });
    const mended = await api.post(`/v1/incidents/${stuck.incidents[0].id}/retry`, {}, waiting);
    expect(mended).toMatchObject({ status: 'completed', dossier: { paid: true }, incidents: [] });
    expect(board.calls.map(({ attempt }) => attempt)).toEqual([1, 2, 3, 4]);
    expect(new Set(board.calls.map(({ key }) => key)).size).toBe(1);
  });

  test('at shutdown a worker finishes what it can, and hands back the rest', async () => {
    // Given two running tasks, and a lease too long to wait for
    const { api, board } = shared;
    const patient = { ...longLease, CASELINE_WORKER_DRAIN_MS: '3000' };
    const worker = await startWorker(patient);
    const quick = gate();
    board.handler = ({ dossier, attempt }) => (attempt > 1 ? {} : dossier.hangs ? gate().opened : quick.opened);
    const [finishes, hangs] = await Promise.all([api.start('job'), api.start('job', { hangs: true })]);
    await until(() => board.calls.length === 2);

    // When
    worker.signal('SIGTERM');
    await worker.printed(/Stopping/);
    quick.open();

    // Then
    expect((await worker.ended()).code).toBe(0);
    await api.completed(finishes.id);
    expect((await api.get(`/v1/cases/${hangs.id}`)).tasks).toMatchObject([{ status: 'open', lastFailure: null }]);
    await startWorker(patient);
    await api.completed(hangs.id);
    expect(board.calls).toHaveLength(3);
  });

  test('workers that fetch from two processes end each task once, against expiring locks and cancellations', async () => {
    // Given twenty long polls, half of them with locks that expire at once
    const { ns, api } = shared;
    await api.deploy(model('relay').serviceTask('fetched').serviceTask('again', { 'camunda:topic': 'fetched' }).end());
    const second = await serveForTest(ns, 'api');
    const [accepted, statuses] = [[], new Set()];
    const polling = new Set();
    let isOver = false;
    async function work(index: number) {
      const worker = new Fetcher(index % 2 ? api : second.api, `worker ${index}`);
      const lockDuration = index < 10 ? 1 : 600_000;
      // Only a shutdown can end the second process's polls in time.
      const asyncResponseTimeout = index % 2 ? 500 : 1_800_000;
      while (!isOver) {
        polling.add(index);
        const tasks = await worker.fetch('fetched', { lockDuration }, { maxTasks: 2, asyncResponseTimeout });
        polling.delete(index);
        for (const task of tasks) {
          const { id, activityId, processInstanceId, variables } = task;
          if (variables.doomed.value) await api.call('POST', `/v1/cases/${processInstanceId}/cancel`, {});
          if (index < 5)
            await until(
              () => api.get(`/v1/tasks/${id}`),
              (now) => now.lastFailure || now.endedAt,
            );
          const { status } = await worker.send(task, 'complete', { variables: { [activityId]: { value: index } } });
          statuses.add(status);
          if (status === 204) accepted.push({ id, activityId, processInstanceId, index });
        }
      }
    }
    const workers = inParallel(20, 20, work);

    // When
    const cases = await inParallel(100, 10, (index) => api.start('relay', { doomed: index % 10 === 0 }));
    const ended = await Promise.race([
      workers,
      inParallel(100, 5, (index) => api.caseWhen(cases[index].id, ({ status }) => status !== 'active')),
    ]);
    await until(() => polling.size === 20);
    // By its answer, the polls that were sent before it have arrived.
    await second.api.get('/v1/me');
    isOver = true;

    // Then
    expect((await second.stop()).code).toBe(0);
    await workers;
    expect(new Set(accepted.map(({ id }) => id)).size).toBe(accepted.length);
    for (const { id, status, dossier } of ended.filter((each) => !each.dossier.doomed)) {
      const results = accepted.filter((each) => each.processInstanceId === id);
      const written = Object.fromEntries(results.map(({ activityId, index }) => [activityId, index]));
      expect([status, dossier]).toEqual(['completed', { doomed: false, ...written }]);
    }
    expect(ended.filter(({ status }) => status === 'cancelled')).toHaveLength(10);
    expect([...statuses].filter((status) => ![204, 400, 404].includes(status))).toEqual([]);
    expect(statuses.size).toBeGreaterThan(1);
    expect(await ns.cli(['verify'])).toMatchObject({ code: 0 });
  });

  test('a pool is served only by the workers that name it', async () => {
    const { api, board } = shared;
    const zoned = model('zoned').serviceTask('inside', asking);
    await api.deploy(zoned.serviceTask('outside', { ...asking, 'caseline:pool': 'dmz' }));
    const [inside, outside] = await Promise.all([startWorker({}, backendOnly), startWorker({}, ['--pools', 'dmz'])]);

    await inParallel(10, 5, () => api.run('zoned'));

    expect(new Set(board.calls.map(({ elementId, pid }) => `${elementId} ${pid}`))).toEqual(
      new Set([`inside ${inside.pid}`, `outside ${outside.pid}`]),
    );
  });
});
