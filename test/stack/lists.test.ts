import { randomBytes } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Database } from '../../store/database/database.js';
import { postgresDriver } from '../../store/database/postgres.js';
import { listsSchemaOf } from '../../store/lists/setup.js';
import { model } from '../engine/model-builder.js';
import { inParallel, taskPath } from '../support/api.js';
import { allPages, differencesIn, untilListsEqualCases, untilRebuilt } from '../support/lists.js';
import { counting, serveForTest, sharedNamespace, testProject } from '../support/on-stack.js';
import { testWithKafka } from '../support/relay.js';
import { describeOnStack, stackSettings } from '../support/stack.js';
import { lagOf, withAdmin } from '../support/topics.js';
import { gate, until } from '../support/until.js';

describeOnStack('lists in a database of their own', () => {
  const name = `lists_${randomBytes(4).toString('hex')}`;
  const url = stackSettings?.CASELINE_DATABASE_URL.replace(/\/\w+$/, `/${name}`);
  let server: Database;
  let store: { db: Database; lists: Database };
  beforeAll(async () => {
    server = new Database(postgresDriver(stackSettings.CASELINE_DATABASE_URL, 1), 'none');
    await server.query(`create database ${name}`);
  });
  afterAll(() => server.query(`drop database ${name} with (force)`).finally(() => server.close()));
  const shared = sharedNamespace({ CASELINE_LISTS_DATABASE_URL: url }, testProject, 'api,processor,worker');
  beforeAll(async () => {
    const { ns, api } = shared;
    store = { db: ns.db, lists: ns.db.beside(listsSchemaOf(ns.name), postgresDriver(url, 3)) };
    await api.deploy(model('claim').userTask('check').serviceTask('work', counting).userTask('decide').end());
    await api.deploy(model('resting').userTask('wait').end());
  });

  /** Leaves a case at one of four stages. */
  async function workOn(index: number): Promise<void> {
    const { api } = shared;
    const started = await api.run(
      'claim',
      {},
      { metadata: { title: `Claim ${index}`, labels: { index: `${index}` } } },
    );
    if (index % 4 === 1) await api.post(taskPath(started, 'check', 'start'));
    if (index % 4 < 2) return;
    const checked = await api.complete(started, 'check');
    if (index % 4 === 3) await api.complete(checked, 'decide');
  }

  /** Cases start, move and end until the returned function is called. */
  function load(): () => Promise<unknown> {
    let [next, goesOn] = [0, true];
    const lanes = inParallel(6, 6, async () => {
      while (goesOn) await workOn(next++);
    });
    return () => {
      goesOn = false;
      return lanes;
    };
  }

  /** Also by another way than the comparison, which shares its code with the projector. */
  async function expectListsToEqualCases(): Promise<void> {
    const { api, ns } = shared;
    await untilListsEqualCases(store);
    const itemsOf = async (list: string) =>
      (await allPages(api, `/v1/lists/${list}?limit=1000`)).sort((one, other) => (one.id < other.id ? -1 : 1));
    const cases = (await itemsOf('cases')).map(({ id, version, status, metadata, updatedAt }) => {
      return { id, version, status, title: metadata.title ?? null, at: new Date(updatedAt) };
    });
    const tasks = (await itemsOf('tasks')).map(({ id, status, holder }) => ({ id, status, holder }));
    expect(cases).toEqual(
      await ns.db.query(
        `select id, version, status, metadata ->> 'title' as title, updated_at as at from caseline.cases order by id`,
      ),
    );
    expect(tasks).toEqual(
      await ns.db.query('select id, status, holder from caseline.tasks where ended_at is null order by id'),
    );
  }

  /** Keeps writers out of some rows of the lists until the returned function is called. */
  async function hold(lock: string): Promise<() => Promise<void>> {
    const [held, released] = [gate(), gate()];
    const holding = store.lists.session(async (session) => {
      await session.query('begin');
      await session.query(lock);
      held.open();
      await released.opened;
      await session.query('commit');
    });
    await Promise.race([held.opened, holding]);
    return () => {
      released.open();
      return holding;
    };
  }
  const untilAWriterWaits = () =>
    until(() => shared.ns.count(`pg_stat_activity where datname = $1 and wait_event_type = 'Lock'`, [name]));

  test('say that they are behind until a projector runs, and then show a write made through another process', async () => {
    const { api, ns } = shared;
    const { body, headers } = await api.call('POST', '/v1/cases', { type: 'resting' });
    const path = `/v1/lists/tasks?after=${headers['caseline-write']}`;
    expect(await api.get(path, { prefer: 'wait=0' })).toEqual({ items: [], next: null, behind: true });

    const other = await serveForTest(ns, 'api,lists');
    await untilRebuilt(api);

    expect(await other.api.get(path, { prefer: 'wait=60' })).toMatchObject({
      items: [{ caseId: body.id }],
      behind: false,
    });
    expect(await ns.count('pg_namespace where nspname = $1', [store.lists.namespace])).toBe(0);
  });

  test('equal the cases after a projector is killed in the middle of a batch', async () => {
    const { ns } = shared;
    const doomed = await ns.serve('lists');
    const stopLoad = load();
    await until(async () => (await shared.api.get('/v1/lists/cases/counts?status=completed')).total > 0);
    const release = await hold('lock caseline.listed_tasks in share mode');
    await untilAWriterWaits();

    await doomed.stop('SIGKILL');
    await release();
    await stopLoad();
    expect(await differencesIn(store)).not.toEqual([]);
    await serveForTest(ns, 'lists');

    await expectListsToEqualCases();
  });

  testWithKafka('are not touched when every event comes again', async () => {
    const { ns } = shared;
    const [groupId, topic] = [`${ns.name}.lists`, `${ns.name}.case-events`];
    const versions = () =>
      store.lists.query(
        'select id, xmin::text from caseline.listed_cases union all select id, xmin::text from caseline.listed_tasks order by id',
      );
    const before = await versions();
    await withAdmin(ns.kafka, (admin) => admin.resetOffsets({ groupId, topic, earliest: true }));
    expect(await lagOf(ns.kafka, groupId, topic)).toBe(await ns.count('caseline.history'));

    await serveForTest(ns, 'lists');
    await until(async () => (await lagOf(ns.kafka, groupId, topic)) === 0);

    expect(await versions()).toEqual(before);
    await expectListsToEqualCases();
  });

  test('are rebuilt under load and through a kill, and readers miss nothing meanwhile', async () => {
    // Given more than a page of cases, all wrong in the lists, and one that never was
    const { api, ns } = shared;
    const doomed = await ns.serve('lists');
    const resting = await inParallel(600, 32, () => api.start('resting', {}, { metadata: { title: 'Right' } }));
    await untilListsEqualCases(store);
    await store.lists.query(`update caseline.listed_cases set document = document || '{"version": 9}'`);
    await store.lists.query('insert into caseline.listed_cases (id, epoch, sequence) values (gen_random_uuid(), 1, 1)');
    const stopLoad = load();
    const seen = new Set<number>();
    let isReading = true;
    const reading = (async () => {
      for (let turn = 0; isReading; turn++) {
        seen.add((await api.get(`/v1/lists/${turn % 2 ? 'cases' : 'tasks'}/counts?search=right`)).total);
      }
    })();

    // When its process dies on the second page
    const release = await hold(`select from caseline.listed_cases where id = '${resting.at(-1).id}' for update`);
    await api.post('/v1/lists/rebuild');
    await untilAWriterWaits();
    await doomed.stop('SIGKILL');
    await release();
    const { status, checked } = await api.get('/v1/lists/rebuild');
    await serveForTest(ns, 'lists');
    const rebuilt = await untilRebuilt(api);
    isReading = false;
    await Promise.all([stopLoad(), reading]);

    // Then
    expect([status, checked > 0]).toEqual(['running', true]);
    expect(rebuilt).toMatchObject({ removed: 1, failed: 0 });
    expect(rebuilt.checked).toBeLessThanOrEqual(await ns.count('caseline.cases'));
    expect([...seen]).toEqual([resting.length]);
    await expectListsToEqualCases();
  });

  test('hold up no case while their database refuses connections', async () => {
    const { api, ns } = shared;
    await serveForTest(ns, 'lists');
    await server.query(`alter database ${name} allow_connections false`);
    await server.query('select pg_terminate_backend(pid, 5000) from pg_stat_activity where datname = $1', [name]);

    await inParallel(4, 4, workOn);
    expect((await api.call('GET', '/v1/lists/cases')).body.code).toBe('DATABASE_UNAVAILABLE');
    expect((await api.call('GET', '/readyz')).status).toBe(200);
    await server.query(`alter database ${name} allow_connections true`);

    await expectListsToEqualCases();
  });
});
