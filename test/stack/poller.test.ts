// The poller's parts, in the test's process, on real PostgreSQL and Kafka.
import { EventEmitter } from 'node:events';
import pino from 'pino';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { Database } from '../../store/database/database.js';
import { postgresDriver } from '../../store/database/postgres.js';
import { addToOutbox } from '../../store/outbox.js';
import { whilePollerHeld } from '../../store/relay/hold.js';
import { hasRelayed, markOutbox } from '../../store/relay/marks.js';
import { resendOutbox } from '../../store/relay/resend.js';
import { relayState } from '../../store/relay/state.js';
import { settleGaps } from '../../store/relay/turns.js';
import { sendOwed, startPoller } from '../../streams/relay/poller.js';
import { Sender } from '../../streams/relay/sender.js';
import { Namespace } from '../support/namespace.js';
import { testProject } from '../support/on-stack.js';
import { describeOnStack, stackSettings } from '../support/stack.js';
import { readWholeTopic, withAdmin } from '../support/topics.js';
import { gate, until } from '../support/until.js';

const { signal } = new AbortController();
const quiet = pino({ level: 'silent' });

describeOnStack('the poller', () => {
  let ns: Namespace;
  let db: Database;
  let topic: string;
  beforeAll(async () => {
    const env = { CASELINE_RELAY: 'poller', CASELINE_CONNECT_URL: '', CASELINE_PARTITIONS: '1' };
    ns = await new Namespace({ ...stackSettings, ...env }, testProject).setUp();
    db = new Database(postgresDriver(ns.env.CASELINE_DATABASE_URL, 5), ns.name);
    topic = `${ns.name}.signals`;
  });
  afterAll(() => Promise.all([db?.close(), ns?.remove()]));

  const add = (key: string, values: string[], tx = db, to = topic) =>
    addToOutbox(
      tx,
      values.map((value) => ({ topic: to, key, payload: Buffer.from(value) })),
    );
  const arrived = async (key: string) =>
    (await readWholeTopic(ns.kafka, topic)).filter((each) => `${each.key}` === key).map(({ value }) => `${value}`);
  const drain = async (kafka = ns.kafka) => sendOwed(db, kafka, { log: quiet, signal }, await markOutbox(db));
  const relayRow = async () => (await db.query('select *, owed::text from caseline.relay'))[0];
  const endTurn = () => db.query('update caseline.relay set turn_ends_at = now()');

  /** The real Kafka, with `around` between the poller and each request. */
  const kafkaWith = (around) => ({
    producer(config) {
      const producer = ns.kafka.producer(config);
      return { ...producer, sendBatch: (batch) => around(() => producer.sendBatch(batch), batch) };
    },
  });

  function senderOn(kafka = ns.kafka): Sender {
    const sender = new Sender(db, kafka);
    onTestFinished(() => sender.close());
    return sender;
  }

  /** A sender that has taken a turn and read its rows. It goes on when it is woken. */
  async function frozenSender(when: 'before it sends' | 'after it has sent') {
    const [frozen, thaw] = [gate(), gate()];
    const sending = senderOn(
      kafkaWith(async (send) => {
        const answer = when === 'after it has sent' ? await send() : undefined;
        frozen.open();
        await thaw.opened;
        return answer ?? send();
      }),
    ).sendBatch();
    await frozen.opened;
    return { wake: () => Promise.all([thaw.open(), sending]) };
  }

  async function openTransaction(key: string, value: string) {
    const [written, ended] = [gate(), gate()];
    let commits: boolean;
    const running = db.transaction(async (tx) => {
      await add(key, [value], tx);
      written.open();
      await ended.opened;
      if (!commits) throw new Error('Rolled back.');
    });
    await written.opened;
    return (outcome: 'commit' | 'rollback') => {
      commits = outcome === 'commit';
      ended.open();
      return running.catch(() => {});
    };
  }

  test('sends a row that commits after higher numbers were sent, and no mark passes over it', async () => {
    const sender = senderOn();
    const [endLate, endDoomed] = [await openTransaction('late', 'kept'), await openTransaction('late', 'undone')];
    await add('prompt', ['first']);
    await sender.sendBatch();
    let isMarked = false;
    const marking = markOutbox(db).finally(() => (isMarked = true));
    const settling = settleGaps(db, signal);
    await add('prompt', ['second']);
    await sender.sendBatch();
    expect([await arrived('prompt'), isMarked]).toEqual([['first', 'second'], false]);

    await Promise.all([endLate('commit'), endDoomed('rollback'), settling]);

    const mark = await marking;
    expect(await hasRelayed(db, mark)).toBe(false);
    await sender.sendBatch();
    expect([await arrived('late'), await hasRelayed(db, mark)]).toEqual([['kept'], true]);
    await add('prompt', ['third']);
    await sender.sendBatch();
    expect((await relayRow()).owed).toMatch(/^\{\[\d+,\)\}$/);
    expect(await ns.count('caseline.outbox')).toBe(4);
  });

  test('a sender that wakes after it was replaced only repeats', async () => {
    const other = senderOn();
    await add('zombie', ['1', '2']);
    const zombie = await frozenSender('before it sends');
    await add('zombie', ['3']);
    expect(await other.sendBatch()).toEqual({ relay: 'poller', isOwing: true });

    await endTurn();
    await other.sendBatch();
    await add('zombie', ['4']);
    await zombie.wake();
    await other.sendBatch();

    expect(await arrived('zombie')).toEqual(['1', '2', '3', '1', '2', '4']);
  });

  test('an acknowledgement from before a resend does not count', async () => {
    const before = await markOutbox(db);
    await add('resent', ['1']);
    const sender = await frozenSender('after it has sent');

    const mark = await resendOutbox(db, before.seq);
    await sender.wake();

    expect(await hasRelayed(db, mark)).toBe(false);
    await drain();
    expect(await arrived('resent')).toEqual(['1', '1']);
  });

  test('a row that Kafka refuses stays owed, holds back those after it, and is named as the trouble', async () => {
    const [sender, gone] = [senderOn(), `${ns.name}.gone`];
    await db.query('insert into caseline.topics (name) values ($1)', [gone]);
    await add('refused', ['before']);
    await add('refused', ['stuck'], db, gone);
    await add('refused', ['after']);

    await expect(sender.sendBatch()).rejects.toThrow('UNKNOWN_TOPIC_OR_PARTITION');
    await sender.sendBatch();
    await expect(sender.sendBatch()).rejects.toThrow('caseline recover');

    expect(await arrived('refused')).toEqual(['before']);
    expect(await relayState(db)).toEqual({ relay: 'poller' });
    await db.query(`update caseline.relay set sent_at = now() - interval '1 minute'`);
    await db.query(`update caseline.outbox set id = overlay(id::text placing '00' from 1)::uuid where topic = $1`, [
      gone,
    ]);
    expect((await relayState(db)).trouble).toContain(gone);
    await withAdmin(ns.kafka, (admin) => admin.createTopics({ waitForLeaders: false, topics: [{ topic: gone }] }));
    await drain();
    expect([await arrived('refused'), await relayState(db)]).toEqual([['before', 'after'], { relay: 'poller' }]);
  });

  test('while Kafka is silent it warns, holds no transaction or lock, and lets the process stop', async () => {
    const warnings = [];
    const log = pino({ level: 'warn' }, { write: (line) => warnings.push(JSON.parse(line).msg) });
    const answer = gate();
    const kafka = kafkaWith((send, { topicMessages }) =>
      topicMessages[0].messages[0].key === 'silent'
        ? answer.opened.then(() => Promise.reject(new Error('No.')))
        : send(),
    );
    await add('heard', ['1']);
    const poller = startPoller({ db, hints: new EventEmitter() }, kafka, log, 50);
    await until(async () => hasRelayed(db, await markOutbox(db)));
    await add('silent', ['1']);
    await until(async () => (await relayRow()).turn);
    const relations = [`${ns.name}.outbox`, `${ns.name}.relay`];

    await until(() => warnings.some((warning) => warning.includes('outlasted its interval')));
    await until(async () => (await ns.count('pg_locks where relation = any($1::regclass[])', [relations])) === 0);
    await poller.stop();

    expect(await hasRelayed(db, await markOutbox(db))).toBe(false);
    await endTurn();
    await drain();
    answer.open();
  });

  test('a backlog of large and small rows leaves in order, in requests that a partition takes', async () => {
    const values = Array.from({ length: 2500 }, (_, n) => `${n}`.padEnd(n % 250 === 7 ? 921_600 - 7 : 300));
    await add('backlog', values, db, `${ns.name}.audit`);
    const sizes = [];

    await drain(
      kafkaWith((send, { topicMessages: [{ messages }] }) => {
        sizes.push(messages.reduce((sum, { value }) => sum + value.length, 0));
        return send();
      }),
    );

    expect(Math.max(...sizes)).toBeLessThanOrEqual(921_600);
    const records = await readWholeTopic(ns.kafka, `${ns.name}.audit`);
    expect(records.map(({ value }) => Number.parseInt(`${value}`, 10))).toEqual(values.map((_, n) => n));
  });

  test('sends nothing while it is held, and then uses the partitions that were added', async () => {
    const [sender, widened] = [senderOn(), `${ns.name}.inbound`];
    await add('early', ['1'], db, widened);
    await sender.sendBatch();

    await whilePollerHeld(db, async () => {
      for (let key = 0; key < 20; key++) await add(`${key}`, ['1'], db, widened);
      expect(await sender.sendBatch()).toEqual({ relay: 'poller', isOwing: true });
      await withAdmin(ns.kafka, async (admin) => {
        await admin.createPartitions({ topicPartitions: [{ topic: widened, count: 3 }] });
        await until(async () => (await admin.fetchTopicOffsets(widened).catch(() => [])).length === 3);
      });
    });
    await sender.sendBatch();

    const records = await readWholeTopic(ns.kafka, widened);
    expect(new Set(records.map(({ partition }) => partition))).toEqual(new Set([0, 1, 2]));
  });
});
