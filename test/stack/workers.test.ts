import { beforeAll, expect, test } from 'vitest';
import { model } from '../engine/model-builder.js';
import { inParallel, waiting } from '../support/api.js';
import { asking, serveForTest, sharedNamespace, testProject } from '../support/on-stack.js';
import { testWithKafka } from '../support/relay.js';
import { describeOnStack } from '../support/stack.js';
import { lagOf, untilGroupHas } from '../support/topics.js';
import { gate, until } from '../support/until.js';

const oneTask = model('job').serviceTask('work', asking).end();
const backendOnly = ['--pools', 'backend'];
const groupOf = (ns) => `${ns.name}.workers.backend`;

describeOnStack('workers', () => {
  const shared = sharedNamespace({ CASELINE_TASK_RETRY_DELAY_MS: '200' }, testProject, 'api,processor');
  beforeAll(async () => void (await shared.api.deploy(oneTask)));
  const startWorker = (env = {}, args: string[] = []) => serveForTest(shared.ns, 'worker', env, args);

  testWithKafka('a second worker process takes a share of the tasks', async () => {
    const { ns, api, board } = shared;
    const workers = await Promise.all([startWorker(), startWorker()]);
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
    await startWorker();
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
    const patient = { CASELINE_DRAIN_MS: '3000', CASELINE_WORKER_LEASE_MS: '600000' };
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
