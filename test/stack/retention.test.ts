import { expect, test } from 'vitest';
import { Connect } from '../../connectors/index.js';
import { walOfOthers } from '../../drill/soak/quiet.js';
import { addInboxSpan } from '../../store/retention/inbox-spans.js';
import { lossesOf, resumePruning, retentionState } from '../../store/retention/state.js';
import { model } from '../engine/model-builder.js';
import { everyRow } from '../support/every-row.js';
import {
  counting,
  freshNamespace,
  resultsAsCommands,
  serveForTest,
  sharedNamespace,
  testProject,
} from '../support/on-stack.js';
import { describeOnStack } from '../support/stack.js';
import { expireRecords, readWholeTopic, send, withAdmin } from '../support/topics.js';
import { until } from '../support/until.js';

/** Setup is not given these, so the topics keep their records for far longer than the processor is told. */
const brief = {
  CASELINE_OUTBOX_RETENTION: 'PT1S',
  CASELINE_TOPIC_RETENTION: 'PT1S',
  CASELINE_REQUEST_RETENTION: 'PT1S',
  CASELINE_INBOX_RETENTION: 'PT2.5S',
};

describeOnStack('retention', () => {
  const shared = sharedNamespace({ CASELINE_RELAY: 'debezium', CASELINE_PARTITIONS: '1' }, testProject, 'api,lists');
  const topicOf = (name: string) => `${shared.ns.name}.${name}`;
  const rowsOn = (name: string) => shared.ns.count('caseline.outbox where topic = $1', [topicOf(name)]);
  const expire = (name: string) => expireRecords(shared.ns.kafka, topicOf(name));

  /** Until the pruner has been at work for longer than any of the settings. It adds each partition a length ahead. */
  async function untilOverdue(): Promise<void> {
    const [{ at }] = await shared.ns.db.query(`select (now() + interval '2.6 s')::text as at`);
    await until(() =>
      shared.ns.count('caseline.inbox_spans where starts_at - (ends_at - starts_at) > $1::text::timestamptz', [at]),
    );
  }

  test('keeps a row until it has been read, and an id until its command cannot come again', async () => {
    const { ns, api } = shared;
    await serveForTest(ns, 'processor,worker', { ...brief, ...resultsAsCommands }, ['--pools', 'backend']);
    await api.deploy(model('served').serviceTask('a', counting).end());
    await api.deploy(
      model('unserved')
        .serviceTask('a', { ...counting, 'caseline:pool': 'dmz' })
        .end(),
    );

    // A pool without workers holds only its own rows
    await api.start('unserved');
    await api.run('served');
    await until(async () => (await ns.count('caseline.outbox')) === 1);
    expect(await rowsOn('tasks.dmz')).toBe(1);
    expect((await retentionState(ns.db)).unread.map(({ topic }) => topic)).toContain(topicOf('tasks.dmz'));

    // The inbox outlasts its setting for as long as Kafka has the command
    await untilOverdue();
    expect(await ns.count('caseline.inbox')).toBe(1);
    const [{ key, value }] = await readWholeTopic(ns.kafka, topicOf('commands'));
    await expire('commands');
    await until(async () => (await ns.count('caseline.inbox')) === 0);
    await send(ns.kafka, topicOf('commands'), [{ key, value }]);
    await until(() => ns.count(`caseline.dead_letters where code = 'TOO_OLD'`));

    // Records that expire unread are not taken for read, nor are those of a topic that is made anew and grows
    await api.post('/v1/signals', { name: 'first' });
    await until(() =>
      ns.count(`caseline.topic_watches where topic = $1 and seen -> 'since' = '[1]'`, [topicOf('signals')]),
    );
    await expire('tasks.dmz');
    await withAdmin(ns.kafka, async (admin) => {
      await admin.deleteTopics({ topics: [topicOf('signals')] });
      await until(() =>
        admin.createTopics({ topics: [{ topic: topicOf('signals') }], waitForLeaders: false }).catch(() => false),
      );
    });
    for (const name of ['second', 'third']) await api.post('/v1/signals', { name });
    const losses = await until(
      () => lossesOf(ns.db),
      ({ length }) => length === 2,
    );
    expect(losses).toMatchObject([
      { topic: topicOf('signals'), cause: expect.stringContaining('made anew') },
      { topic: topicOf('tasks.dmz'), cause: expect.stringContaining('not seen to read') },
    ]);

    // Then nothing at all is pruned, until a recovery
    await api.post('/v1/cases', { type: 'served' }, { 'idempotency-key': 'lost' });
    await untilOverdue();
    expect(await rowsOn('tasks.dmz')).toBe(1);
    expect(await rowsOn('tasks.backend')).toBe(1);
    expect(await ns.count('caseline.idempotency_keys')).toBe(1);
    await resumePruning(ns.db);
    await until(async () => (await ns.count('caseline.outbox')) === 0);
    expect(await lossesOf(ns.db)).toEqual([]);

    // Nor while the relay is down
    const connect = new Connect(ns.env.CASELINE_CONNECT_URL);
    await connect.stop(ns.name);
    await until(async () => (await ns.count('pg_replication_slots where slot_name = $1 and active', [ns.name])) === 0);
    await api.post('/v1/signals', { name: 'unsent' }, { 'idempotency-key': 'down' });
    await untilOverdue();
    expect(await rowsOn('signals')).toBe(1);
    expect(await ns.count('caseline.idempotency_keys')).toBe(1);
    await connect.resume(ns.name);
    await until(async () => (await rowsOn('signals')) + (await ns.count('caseline.idempotency_keys')) === 0);
  });

  test("a new partition of the inbox does not wait for a backup's lock, and is added afterwards", async () => {
    const { ns } = shared;
    const spans = () => ns.count('caseline.inbox_spans');
    const before = await spans();

    await ns.db.transaction(async (backup) => {
      await backup.query('lock table caseline.inbox in access share mode');
      await addInboxSpan(ns.db, 1e9);
    });
    expect(await spans()).toBe(before);

    await addInboxSpan(ns.db, 1e9);
    expect(await spans()).toBe(before + 1);
  });

  test('a quiet outbox pins no WAL while another database writes', async () => {
    const { written, pinned, outboxRows } = await walOfOthers(shared.ns.db, shared.ns.env.CASELINE_DATABASE_URL, 4);

    expect(written).toBeGreaterThan(4_000_000);
    expect({ pinned, outboxRows }).toEqual({ pinned: 0, outboxRows: 0 });
  });

  test('under the poller, two processors delete ended cases wholly, and the checker finds nothing amiss', async () => {
    const ns = await freshNamespace({ CASELINE_RELAY: 'poller', CASELINE_PARTITIONS: '1' });
    const deleting = { ...brief, CASELINE_ARCHIVE_AFTER: 'PT1S', CASELINE_DELETE_AFTER: 'PT1S' };
    const [first, second] = await Promise.all([ns.serve(undefined, deleting), ns.serve('processor', deleting)]);
    await first.api.deploy(model('claim').serviceTask('a', counting).userTask('review').end());
    const [open, ended] = [await first.api.run('claim'), await first.api.run('claim')];
    await first.api.complete(ended, 'review');

    await until(async () => !(await everyRow(ns.db)).includes(ended.id));

    expect((await first.api.call('GET', `/v1/cases/${ended.id}`)).status).toBe(404);
    expect((await first.api.get('/v1/cases')).items).toMatchObject([{ id: open.id }]);
    expect(await ns.cli(['verify'])).toMatchObject({ code: 0 });
    expect(first.output + second.output).not.toContain('Pruning failed');
  });
});
