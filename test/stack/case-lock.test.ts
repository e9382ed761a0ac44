import { expect, onTestFinished, test } from 'vitest';
import { model } from '../engine/model-builder.js';
import { Api, inParallel, taskAt, taskPath } from '../support/api.js';
import { asking, counting, freshNamespace, serveForTest, sharedNamespace, testProject } from '../support/on-stack.js';
import { untilReaders } from '../support/relay.js';
import { describeOnStack } from '../support/stack.js';
import { gate, until } from '../support/until.js';

describeOnStack('the case lock', () => {
  const shared = sharedNamespace({ CASELINE_PARTITIONS: '1' }, testProject, 'api,processor');

  test('while a person holds a case its commands and tasks wait, others flow, and then all run in arrival order', async () => {
    // Given a person in a case, on a single partition
    const { ns, api } = shared;
    const claim = model('claim').parallel('fork').userTask('review').from('fork').serviceTask('score', asking);
    await api.deploy(claim.from('fork').receiveTask('photo').from('fork').receiveTask('invoice'));
    await api.deploy(model('other').serviceTask('work', counting).end());
    const clerk = await api.as('clerk');
    const held = await api.get(`/v1/cases/${(await api.start('claim')).id}`);
    await clerk.post(taskPath(held, 'review', 'start'));
    const untilParked = (count: number) => api.caseWhen(held.id, ({ parked }) => parked.length === count);

    // When a message, a ready automatic task and another message arrive
    await api.post('/v1/messages', { caseId: held.id, name: 'photo', payload: { photo: 1 } });
    await untilParked(1);
    await serveForTest(ns, 'worker');
    await untilParked(2);
    await api.post('/v1/messages', { caseId: held.id, name: 'invoice', payload: { invoice: 1 } });
    const { lock, parked } = await untilParked(3);

    // Then
    expect(lock).toMatchObject({ elementId: 'review', holder: 'clerk', since: expect.any(String) });
    expect(parked.map(({ type, name }) => name ?? type)).toEqual(['photo', 'ResumeTask', 'invoice']);
    const others = await inParallel(10, 10, () => api.run('other'));
    expect(others.map(({ status }) => status)).toEqual(Array(10).fill('completed'));
    expect(ns.board.calls).toEqual([]);

    expect((await clerk.complete(held, 'review', { reviewed: 1 })).status).toBe('completed');
    expect(await api.story(held, /TaskCompleted|MessageReceived/)).toEqual([
      'TaskCompleted review clerk',
      'MessageReceived photo admin',
      'TaskCompleted score automatic-user',
      'MessageReceived invoice admin',
    ]);
    expect(ns.board.calls.map(({ dossier }) => dossier)).toEqual([{ reviewed: 1, photo: 1 }]);
  });

  test('an abandoned task reopens when its lease ends, and what waited runs', async () => {
    const { api } = await serveForTest(shared.ns, 'api', { CASELINE_USER_LEASE_MS: '1500' });
    await api.deploy(model('claim').parallel('fork').userTask('review').from('fork').receiveTask('photo'));
    const found = await api.run('claim');
    const { leaseEndsAt } = await api.post(taskPath(found, 'review', 'start'));
    await api.message(found, 'photo', { photo: 1 });

    const after = await api.caseWhen(found.id, ({ dossier }) => dossier.photo);

    expect(after).toMatchObject({ lock: null, tasks: [{ elementId: 'review', status: 'open', holder: null }] });
    expect(Date.parse(after.updatedAt)).toBeGreaterThanOrEqual(Date.parse(leaseEndsAt));
  });

  test('of 20 simultaneous starts of one task one wins, and the rest are told who', async () => {
    const { ns, api } = shared;
    const urls = [api.url, (await serveForTest(ns, 'api')).api.url];
    await api.deploy(model('claim').userTask('review'));
    const people = await inParallel(
      20,
      5,
      async (index) => new Api(urls[index % 2], (await api.as(`clerk${index}`)).token),
    );

    for (let round = 0; round < 10; round++) {
      const path = taskPath(await api.run('claim'), 'review', 'start');
      const answers = await Promise.all(people.map((person) => person.call('POST', path)));

      const holder = `clerk${answers.findIndex(({ status }) => status === 200)}`;
      const refusal = { status: 409, body: { holder, detail: expect.stringContaining(holder) } };
      expect(answers.filter(({ status }) => status !== 200)).toMatchObject(Array(19).fill(refusal));
    }
  });

  test('a worker that was frozen past its lease cannot complete afterwards', async () => {
    // Given a worker that freezes inside a task
    const { ns, api } = shared;
    const frozen = await serveForTest(ns, 'worker');
    onTestFinished(() => frozen.signal('SIGCONT'));
    await api.deploy(model('job').serviceTask('work', asking).end());
    const second = gate();
    ns.board.handler = ({ attempt }) => {
      if (attempt > 1) return second.opened.then(() => ({ by: 'second' }));
      frozen.signal('SIGSTOP');
      return { by: 'frozen' };
    };
    const job = await api.start('job');
    await until(() => ns.board.calls.length === 1);

    // When it wakes while another has the task
    await serveForTest(ns, 'worker');
    await until(() => ns.board.calls.length === 2);
    frozen.signal('SIGCONT');

    // Then
    await until(async () => (await api.story(job, /ResultRefused/)).length);
    expect(taskAt(await api.get(`/v1/cases/${job.id}`), 'work')).toMatchObject({ status: 'started', attempt: 2 });
    second.open();
    expect((await api.completed(job.id)).dossier).toEqual({ by: 'second' });
  });
});

describeOnStack('the case lock under load', () => {
  test('two parallel branches that each add 1 give 2, over 300 cases and three worker processes', async () => {
    const ns = await freshNamespace({ CASELINE_KAFKA_SESSION_TIMEOUT_MS: '10000', CASELINE_WORKER_LEASE_MS: '10000' });
    const [{ api }] = await Promise.all(['api,processor', 'worker', 'worker', 'worker'].map((role) => ns.serve(role)));
    await untilReaders(ns, 'workers.backend', 3);
    // Two pools, so that the branches of one case often meet in different processes.
    const twice = model('twice').parallel('fork').serviceTask('left', counting).parallel('join').end();
    await api.deploy(
      twice
        .from('fork')
        .serviceTask('right', { ...counting, 'caseline:pool': 'interactive' })
        .to('join'),
    );

    await inParallel(300, 50, () => api.start('twice'));

    await until(async () => (await ns.completedCases()) === 300);
    expect(await ns.db.query('select dossier, count(*)::int from caseline.cases group by 1')).toEqual([
      { dossier: { count: 2 }, count: 300 },
    ]);
    expect(await ns.count('(select distinct holder from caseline.tasks) as workers')).toBe(3);
  });

  test("a handler's callback writes its row once, though its worker is killed at random", async () => {
    const ns = await freshNamespace({ CASELINE_WORKER_CONCURRENCY: '20' });
    await ns.db.query('create table caseline.bookings (case_id uuid)');
    const { api } = await ns.serve('api,processor');
    await api.deploy(model('trip').serviceTask('book').end());
    await inParallel(600, 50, () => api.start('trip'));

    for (let kills = 0; kills < 4; kills++) {
      const enough = (await ns.count('caseline.bookings')) + 1 + Math.random() * 40;
      const worker = ns.launch('worker');
      await until(async () => (await ns.count('caseline.bookings')) >= enough);
      await worker.stop('SIGKILL');
    }
    ns.launch('worker');

    await until(async () => (await ns.completedCases()) === 600);
    expect(
      await ns.db.query('select count(*)::int as rows, count(distinct case_id)::int as cases from caseline.bookings'),
    ).toEqual([{ rows: 600, cases: 600 }]);
    expect(await ns.count('caseline.tasks where attempt > 1')).toBeGreaterThan(0);
  });
});
