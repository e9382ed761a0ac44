import kafkajs from 'kafkajs';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { Connect } from '../../../connectors/index.js';
import { contracts } from '../../../schemas/contracts.js';
import { Database } from '../../../store/database/database.js';
import { postgresDriver } from '../../../store/database/postgres.js';
import { readBookmarks } from '../../../store/recovery/bookmarks.js';
import { remakeSlot } from '../../../store/recovery/slot.js';
import { recoveryState } from '../../../store/recovery/state.js';
import { isPruningHeld, lossesOf } from '../../../store/retention/state.js';
import { model } from '../../engine/model-builder.js';
import { inParallel, taskPath } from '../../support/api.js';
import { Cli } from '../../support/cli.js';
import { counting, sharedNamespace } from '../../support/on-stack.js';
import { describeOnStack, stackSettings } from '../../support/stack.js';
import { readWholeTopic, withAdmin } from '../../support/topics.js';
import { until } from '../../support/until.js';
import { deleteTopics, dropSlot, expectNothingAmiss, invalidateSlot, losableRegistry, recover } from './disasters.js';
import { ownPostgres } from './own-postgres.js';

describeOnStack('recovery under Debezium', async () => {
  const registry = await losableRegistry(stackSettings?.CASELINE_SCHEMA_REGISTRY_URL);
  const env = { CASELINE_RELAY: 'debezium', CASELINE_SCHEMA_REGISTRY_URL: registry.url };
  beforeAll(async () => {
    const postgres = await ownPostgres();
    Object.assign(env, { CASELINE_DATABASE_URL: postgres.url });
    return postgres.remove;
  });
  const shared = sharedNamespace(env);
  const connect = () => new Connect(shared.ns.env.CASELINE_CONNECT_URL);
  const hasSlot = async () =>
    (await shared.ns.count('pg_replication_slots where slot_name = $1', [shared.ns.name])) > 0;
  afterAll(registry.close);
  beforeAll(async () => {
    await shared.api.deploy(model('job').serviceTask('a', counting).serviceTask('b', counting).end());
    await shared.api.deploy(model('form').userTask('fill').end());
  });

  const startJobs = () => inParallel(10, 5, () => shared.api.start('job'));

  async function expectDone(jobs) {
    const { ns } = shared;
    const done = `caseline.cases where id = any($1) and status = 'completed' and dossier -> 'count' = '2'`;
    await until(async () => (await ns.count(done, [jobs.map(({ id }) => id)])) === jobs.length);
    await expectNothingAmiss(ns);
    expect([await lossesOf(ns.db), (await recoveryState(ns.db)).findings]).toEqual([[], []]);
  }

  /** Keeps changing one case, so that a newer row is always ready to overtake. Every request must succeed. */
  async function keepWriting() {
    const form = await shared.api.run('form');
    let isWanted = true;
    const writing = (async () => {
      while (isWanted) for (const verb of ['start', 'release']) await shared.api.post(taskPath(form, 'fill', verb));
    })();
    return () => {
      isWanted = false;
      return writing;
    };
  }

  test('a lost slot is not replaced in silence, and is rebuilt amid writes, in order, even after a kill and by two at once', async () => {
    const { ns, api } = shared;
    const early = await api.run('job');
    const [{ seq }] = await ns.db.query('select max(seq)::int as seq from caseline.outbox');
    await until(async () => Number((await readBookmarks(ns.db)).relayedThrough) >= seq);
    const stopWriting = await keepWriting();

    await dropSlot(ns);
    const jobs = await startJobs();
    await until(async () => (await recoveryState(ns.db)).obstacle);
    expect((await ns.cli(['setup'])).output).toContain('caseline recover');
    expect(await recover(ns, '--dry-run')).toMatchObject({ outcome: 'planned', kinds: ['slot'] });
    expect(await hasSlot()).toBe(false);

    const killed = new Cli(['recover', '--project', ns.project], ns.env);
    await killed.printed(/Queue the rows/);
    await killed.stop('SIGKILL');
    const starters = await Promise.all([ns.cli(['setup']), ns.cli(['partitions', '99', 'processor'])]);
    for (const { output } of starters) expect(output).toContain('A repair must come first');
    const both = await Promise.all([recover(ns), recover(ns)]);
    expect(both.map(({ outcome, kinds }) => [outcome, ...kinds]).sort()).toEqual([['healthy'], ['recovered', 'slot']]);
    await stopWriting();

    await expectDone(jobs);
    const last = new Map();
    const events = (await readWholeTopic(ns.kafka, `${ns.name}.case-events`)).map(({ value }) =>
      contracts['case-event'].type.fromBuffer(value.subarray(5)),
    );
    for (const { caseId, sequence } of events) {
      expect(sequence).toBeLessThanOrEqual((last.get(caseId) ?? 0) + 1);
      last.set(caseId, Math.max(sequence, last.get(caseId) ?? 0));
    }
    const cases = await ns.db.query('select id, sequence from caseline.cases');
    expect(last).toEqual(new Map(cases.map(({ id, sequence }) => [id, sequence])));
    // What was known to have arrived was not sent again.
    expect(events.filter(({ caseId }) => caseId === early.id)).toHaveLength(last.get(early.id));
  });

  test('a failed task is restarted, and a stopped connector is left alone', async () => {
    const { ns, api } = shared;
    const limitSignals = (value: string) =>
      withAdmin(ns.kafka, (admin) => {
        const topic = { type: kafkajs.ConfigResourceTypes.TOPIC, name: `${ns.name}.signals` };
        const configEntries = [{ name: 'max.message.bytes', value }];
        return admin.alterConfigs({ validateOnly: false, resources: [{ ...topic, configEntries }] });
      });
    await limitSignals('100');
    await api.post('/v1/signals', { name: 'too large for now' });
    await until(() => ns.count('caseline.recovery where restarts > 0'));
    await limitSignals('1048588');
    await until(async () => (await readWholeTopic(ns.kafka, `${ns.name}.signals`)).length);
    await expectDone(await startJobs());

    const { stdout } = await ns.cli(['recover'], { CASELINE_CONNECT_URL: '' });
    expect(stdout, 'a site need not show Connect to Caseline').toContain('has lost nothing');

    await connect().stop(ns.name);
    expect(await recover(ns)).toMatchObject({ outcome: 'healthy', steps: [] });
    expect((await connect().state(ns.name)).phase).toBe('held');
  });

  test("a database that was restored beside the old one is told that the slot is the other's", async () => {
    const { ns } = shared;
    const beside = new Database(postgresDriver(new URL('/template1', ns.env.CASELINE_DATABASE_URL).href, 1), ns.name);
    onTestFinished(() => beside.close());

    await expect(remakeSlot(beside)).rejects.toThrow('belongs to another database');
  });

  test('a slot that PostgreSQL has invalidated is rebuilt', async () => {
    const { ns } = shared;
    await connect().stop(ns.name);
    const jobs = await startJobs();
    await invalidateSlot(ns);

    expect((await recover(ns)).findings).toEqual([{ kind: 'slot', detail: expect.stringContaining('invalidated') }]);

    await expectDone([...jobs, ...(await startJobs())]);
  });

  test.each([
    ['dropped', ['drop publication NAME'], []],
    [
      'without the outbox for a moment',
      ['alter publication NAME drop table caseline.outbox'],
      ['alter publication NAME add table caseline.outbox'],
    ],
  ])('a slot whose publication was %s counts as lost, and what it passed over is sent', async (_, harm, undoing) => {
    const { ns, api } = shared;
    for (const statement of harm) await ns.db.query(statement.replace('NAME', ns.name));
    const jobs = await startJobs();
    for (const statement of undoing) await ns.db.query(statement.replace('NAME', ns.name));

    await until(async () => (await api.call('GET', '/readyz')).body.findings?.includes('SLOT_LOST'));
    expect(await isPruningHeld(ns.db)).toBe(true);
    expect(await ns.cli(['setup'])).toMatchObject({ code: 1, output: expect.stringContaining('caseline recover') });
    expect(await recover(ns)).toMatchObject({ outcome: 'recovered', kinds: ['slot'] });
    await expectDone(jobs);
  });

  test('after the loss of all that Kafka and the registry held, the running process does what was pending', async () => {
    const { ns } = shared;
    await connect().stop(ns.name);
    await connect().remove(ns.name);
    await deleteTopics(ns, (topic) => topic.includes(ns.name));
    registry.lose();
    const jobs = await startJobs();

    expect(await recover(ns)).toMatchObject({ outcome: 'recovered', kinds: ['topics', 'schemas', 'connector'] });

    await expectDone([...jobs, ...(await startJobs())]);
  });
});
