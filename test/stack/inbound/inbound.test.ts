import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { fileURLToPath } from 'node:url';
import { SchemaRegistry } from '@kafkajs/confluent-schema-registry';
import kafkajs from 'kafkajs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { pruneSeen } from '../../../store/inbound/seen.js';
import { extensions, model, tag } from '../../engine/model-builder.js';
import { Namespace } from '../../support/namespace.js';
import { testWithPython } from '../../support/python.js';
import { describeOnStack, stackSettings } from '../../support/stack.js';
import { lagOf, send, untilGroupHas, withAdmin } from '../../support/topics.js';
import { until } from '../../support/until.js';
import { produceInJava, produceInLibrdkafka, type Step } from './producers.js';

const codecs = ['gzip', 'snappy', 'lz4', 'zstd'];
const hour = 3_600_000;
const upTo = (count: number, first = 0) => Array.from({ length: count }, (_, index) => first + index);

/** Notes the `n` of every message "step" that it gets, for ever. */
const tally = model('tally')
  .catchEvent('hear', { message: 'step' })
  .element(
    'scriptTask',
    'note',
    {},
    extensions(tag('zeebe:script', { expression: '=append(heard, n)', resultVariable: 'heard' })),
  )
  .to('hear');

const opening = (correlationKey: string) => ({ kind: 'start', name: 'tally', correlationKey, payload: { heard: [] } });
const step = (correlationKey: string, n: unknown, more = {}) => ({
  name: 'step',
  correlationKey,
  payload: { n, ...more },
});
const asJson = (key: string, value: unknown, more = {}) => ({ key, value: JSON.stringify(value), ...more });

/** Stands before the registry, and fails in the way that `failure` says. */
async function openGate(registry: URL) {
  const gate = { url: '', failure: undefined, failed: 0, close: () => void server.close().closeAllConnections() };
  const server = createServer((asked, response) => {
    if (gate.failure) {
      gate.failed++;
      return gate.failure(response);
    }
    const { method, headers, url } = asked;
    const forwarded = request(new URL(url, registry), { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    asked.pipe(forwarded);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  gate.url = `http://127.0.0.1:${server.address().port}${registry.pathname}`;
  return gate;
}

describeOnStack('inbound records', () => {
  const upstream = `up_${randomBytes(4).toString('hex')}`;
  const datedFrom = Date.now() - hour;
  let [ns, caseline, gate, registry, inbound] = [];

  const createTopics = (...names: string[]) =>
    withAdmin(ns.kafka, async (admin) => {
      const topics = names.map((name) => ({ topic: `${upstream}.${name}`, numPartitions: 2 }));
      await admin.createTopics({ topics, waitForLeaders: false });
      await admin.fetchTopicMetadata({ topics: topics.map(({ topic }) => topic) });
    });
  const sendUp = (name: string, messages) => send(ns.kafka, `${upstream}.${name}`, messages);
  const open = (businessKey: string) => caseline.api.run('tally', { heard: [] }, { businessKey });
  const casesWith = async (businessKey: string) =>
    (await caseline.api.get(`/v1/cases?businessKey=${businessKey}`)).items;

  /** Once the one case with this key has heard as many. */
  async function expectHeard(businessKey: string, heard: unknown[]) {
    const [{ id }, ...others] = await until(
      () => casesWith(businessKey),
      ({ length }) => length > 0,
    );
    const { dossier } = await caseline.api.caseWhen(id, (found) => found.dossier.heard.length >= heard.length);
    expect([businessKey, dossier.heard, others]).toEqual([businessKey, heard, []]);
  }

  const deadLetters = () =>
    ns.db.query('select code, cause from caseline.dead_letters order by topic, partition, "offset"');
  /** Those that `work` adds, once there are as many. */
  async function lettersFrom(count: number, work: () => Promise<unknown>) {
    await ns.db.query('delete from caseline.dead_letters');
    await work();
    const letters = await until(deadLetters, ({ length }) => length >= count);
    return letters.map(({ code, cause }) => `${code} ${cause}`);
  }

  beforeAll(async () => {
    registry = new SchemaRegistry({ host: stackSettings.CASELINE_SCHEMA_REGISTRY_URL });
    gate = await openGate(new URL(stackSettings.CASELINE_SCHEMA_REGISTRY_URL));
    const env = {
      CASELINE_SCHEMA_REGISTRY_URL: gate.url,
      CASELINE_PARTITIONS: '4',
      CASELINE_KAFKA_SESSION_TIMEOUT_MS: '3000',
      UPSTREAM: upstream,
      DATED_FROM: new Date(datedFrom).toISOString(),
    };
    ns = new Namespace({ ...stackSettings, ...env }, fileURLToPath(new URL('project', import.meta.url)));
    inbound = `${ns.name}.inbound`;
    await Promise.all([ns.setUp(), createTopics('readings', 'events', 'history')]);
    await sendUp('history', [
      asJson('k', { n: 'long ago' }, { partition: 0, timestamp: `${datedFrom - 1}` }),
      asJson('k', { n: 'lately' }, { partition: 0, timestamp: `${datedFrom}` }),
    ]);
    caseline = await ns.serve('api,processor');
    await caseline.api.deploy(tally);
  });
  afterAll(() => ns.remove().finally(gate.close));

  /** A case for each codec, and two producers whose transactions overlap on one partition. */
  async function expectProducerToWork(name: string, produce: typeof produceInJava) {
    const sending = (producer: string, key: string, record): Step => [
      producer,
      'send',
      inbound,
      key,
      JSON.stringify(record),
    ];
    // Long enough for several blocks in one batch, and not all of it compressible.
    const padding = () => ({ padding: randomBytes(500).toString('hex').repeat(6) });
    const inEveryCodec = codecs.flatMap((codec): Step[] => {
      const key = `${name}-${codec}`;
      const records = [opening(key), ...upTo(30).map((n) => step(key, n, padding()))];
      return [[codec, 'open', codec], ...records.map((record) => sending(codec, key, record)), [codec, 'flush']];
    });
    const key = `${name}-transactions`;
    const says = (producer: string, n: string): Step[] => [sending(producer, key, step(key, n)), [producer, 'flush']];
    const transactions: Step[] = [
      ...['a', 'b'].map((producer): Step => [producer, 'open', 'zstd', `${ns.name}-${name}-${producer}`]),
      ['a', 'begin'],
      sending('a', key, opening(`${name}-aborted`)),
      ...says('a', 'aborted first, ended last'),
      ['b', 'begin'],
      ...says('b', 'aborted within'),
      ['b', 'abort'],
      ['b', 'begin'],
      sending('b', key, opening(key)),
      ...says('b', 'committed'),
      ['b', 'commit'],
      ['a', 'abort'],
      ['a', 'begin'],
      ...says('a', 'committed after an abort'),
      ['a', 'commit'],
    ];

    await produce(ns.env.CASELINE_KAFKA_BROKERS, [...inEveryCodec, ...transactions]);

    for (const codec of codecs) await expectHeard(`${name}-${codec}`, upTo(30));
    await expectHeard(key, ['committed', 'committed after an abort']);
    expect(await casesWith(`${name}-aborted`)).toEqual([]);
    expect(await deadLetters()).toEqual([]);
    // The last offset holds the marker of a commit, which is no record.
    await until(async () => (await lagOf(ns.kafka, inbound, inbound)) === 0);
  }

  test("Kafka's Java producer starts and advances cases in every codec, but not in an aborted transaction", () =>
    expectProducerToWork('java', produceInJava));

  testWithPython('so does librdkafka', () => expectProducerToWork('librdkafka', produceInLibrdkafka));

  test('records with one key on one partition reach their case in offset order, buffered ones too', async () => {
    const keys = upTo(4).map((index) => `ordered-${index}`);
    // Each key goes to a partition of this producer's own choice.
    const steps = (numbers: number[]) =>
      numbers.flatMap((n) => keys.map((key, partition) => asJson(key, step(key, n), { partition })));
    await send(ns.kafka, inbound, steps(upTo(25)));
    await until(
      async () =>
        (await ns.count(`caseline.messages where status = 'buffered' and correlation_key = any($1)`, [keys])) === 100,
    );

    await Promise.all([send(ns.kafka, inbound, steps(upTo(25, 25))), ...keys.map(open)]);

    for (const key of keys) await expectHeard(key, upTo(50));
  });

  test('the published Avro schema starts a case and sends a message and a signal, each once by its id', async () => {
    const bell = model('bell').catchEvent('rung', { signal: 'ring' }).end();
    await caseline.api.deploy(bell);
    const ringer = await caseline.api.run('bell');
    const schemaId = await registry.getLatestSchemaId(`${inbound}-value`);
    const records = [
      { ...opening('avro'), id: '1', title: 'From Avro', labels: { region: 'north' } },
      { ...step('avro', 'first'), id: '1' },
      { kind: 'signal', name: 'ring', payload: { times: 2 } },
    ];
    const encode = (record) => registry.encode(schemaId, { ...record, payload: JSON.stringify(record.payload) });
    const values = await Promise.all([...records, ...records.slice(0, 2), step('avro', 'last')].map(encode));

    await send(
      ns.kafka,
      inbound,
      values.map((value) => ({ key: 'avro', value })),
    );

    await expectHeard('avro', ['first', 'last']);
    const [started] = await casesWith('avro');
    expect(started.metadata).toEqual({ title: 'From Avro', labels: { region: 'north' } });
    expect(await caseline.api.story(started, /CaseStarted/)).toEqual(['CaseStarted inbound']);
    expect((await caseline.api.completed(ringer.id)).dossier).toEqual({ times: 2 });
  });

  test('a CloudEvent counts once, in whichever mode and on whichever partition it comes again', async () => {
    await open('cloud');
    const event = (id: string) => ({ specversion: '1.0', source: '/meters', id, type: 'step', subject: 'cloud' });
    const headers = (id: string) =>
      Object.fromEntries(Object.entries(event(id)).map(([name, text]) => [`ce_${name}`, text]));
    const binary = (id: string, partition: number) => asJson('k', { n: id }, { headers: headers(id), partition });
    const structured = (id: string, partition: number) => asJson('k', { ...event(id), data: { n: id } }, { partition });

    await sendUp('events', [binary('a', 0), structured('b', 0), { key: 'k', value: null, partition: 0 }]);
    await expectHeard('cloud', ['a', 'b']);
    await sendUp('events', [structured('a', 1), binary('b', 1), binary('c', 1)]);

    await expectHeard('cloud', ['a', 'b', 'c']);
    expect(await deadLetters()).toEqual([]);
  });

  test('Avro and JSON Schema values wait out a registry outage, which makes no dead letter', async () => {
    await open('registered');
    const reading = { type: 'record', name: 'Reading', fields: [{ name: 'n', type: 'string' }] };
    const avro = { type: 'record', name: 'Meter', namespace: upstream, fields: [{ name: 'reading', type: reading }] };
    const schemas = {
      AVRO: avro,
      JSON: { $schema: 'http://json-schema.org/draft-07/schema#', title: upstream, type: 'object' },
    };
    const encode = async ([type, schema]) => {
      const { id } = await registry.register(
        { type, schema: JSON.stringify(schema) },
        { subject: `${upstream}-${type}` },
      );
      return { key: 'registered', value: await registry.encode(id, { reading: { n: type } }) };
    };
    const records = await Promise.all(Object.entries(schemas).map(encode));
    const failures = [
      (response) => response.destroy(),
      (response) => response.writeHead(404).end('No such route'),
      (response) => response.writeHead(503).end(),
      (response) => response.writeHead(200).end('<html>Back soon</html>'),
      (response) => response.writeHead(200).end('{"status":"maintenance"}'),
    ];

    [gate.failure] = failures;
    await sendUp('readings', records);
    for (const failure of failures) {
      Object.assign(gate, { failure, failed: 0 });
      await until(() => gate.failed > 0);
    }
    gate.failure = undefined;

    await expectHeard('registered', ['AVRO', 'JSON']);
    expect(await deadLetters()).toEqual([]);
  });

  test('a bad record becomes a dead letter that names the cause, and its partition flows on', async () => {
    await open('bad');
    const reading = (n: unknown, more = {}) => asJson('bad', { reading: { n } }, more);
    const records = [
      { key: 'bad', value: '{"reading":' },
      { key: 'bad', value: Buffer.from([0, 127, 0, 0, 1, 2]) },
      asJson('bad', { misspelt: 1 }),
      reading('\0'),
      reading('x'.repeat(600_000)),
      reading('stale', { timestamp: `${Date.now() - 2 * hour}` }),
      reading('filtered', { headers: { test: 'true' } }),
      { key: 'bad', value: null },
      reading('sound'),
    ];

    const letters = await lettersFrom(7, async () => {
      await send(ns.kafka, inbound, [asJson('bad', { kind: 'start', name: 'nonesuch' })]);
      await sendUp('readings', records);
    });

    await expectHeard('bad', ['gone', 'sound']);
    expect(letters).toEqual(
      [
        /^NOT_APPLICABLE No case type "nonesuch"/,
        /^UNDECODABLE The value is neither JSON/,
        /^UNDECODABLE The value names schema 2130706433/,
        /^UNMAPPABLE "payload" failed: Cannot read properties of undefined/,
        /^UNMAPPABLE payload.n contains a NUL/,
        /^TOO_LARGE The payload takes 600008 bytes/,
        /^TOO_OLD .* may have been applied before/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
  });

  test('so does a batch that unpacks to more than the limit', async () => {
    await open('bomb');
    const producer = ns.kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
    await producer.connect();
    const sendPacked = (messages) =>
      producer.send({ topic: inbound, compression: kafkajs.CompressionTypes.GZIP, messages });

    const letters = await lettersFrom(2, async () => {
      await sendPacked([{ key: 'bomb', value: Buffer.alloc(65 * 2 ** 20, ' ') }]);
      await sendPacked([{ key: 'bomb', value: Buffer.alloc(3 * 2 ** 20, ' ') }, asJson('bomb', step('bomb', 'after'))]);
    }).finally(() => producer.disconnect());

    await expectHeard('bomb', ['after']);
    expect(letters).toEqual([
      expect.stringMatching(/^UNDECODABLE The batch of offsets .* more than 64 MiB/),
      expect.stringMatching(/^TOO_LARGE The record takes 3145732 bytes/),
    ]);
  });

  test('a missing topic has held nothing up, and is read from its beginning once it is there', async () => {
    await open('absent');
    await caseline.printed(/absent.*Waiting for Kafka: its topic does not exist/);

    await createTopics('absent');
    await sendUp('absent', [asJson('absent', { n: 1 })]);

    await expectHeard('absent', [1]);
  });

  test('rewinding every group changes no case, and a restart skips nothing', async () => {
    // Given bindings that began at a time and at the end, and ids of which some have been pruned
    await Promise.all([open('dated'), open('latest'), open('pruned')]);
    await sendUp('readings', [asJson('pruned', { reading: { n: 'once' } })]);
    await Promise.all([expectHeard('dated', ['lately']), expectHeard('pruned', ['once'])]);
    await ns.db.query(`update caseline.inbound_seen set expires_at = now() where binding = 'inbound:readings'`);
    expect(await pruneSeen(ns.db, 1000)).toBeGreaterThan(0);
    await caseline.stop();
    const others = `business_key is null or business_key not in ('dated', 'latest', 'absent')`;
    const casesNow = () => ns.db.query(`select id, sequence from caseline.cases where ${others} order by id`);
    const before = { cases: await casesNow(), messages: await ns.count('caseline.messages') };

    // When a record comes while nothing runs, on a partition for which nothing was ever committed
    await sendUp('history', [asJson('k', { n: 'meanwhile' }, { partition: 1, timestamp: `${datedFrom - 1}` })]);
    // And a topic is shorter than where its binding began, as if it had been made anew and filled with old records
    await ns.db.query(
      `update caseline.starting_points set offsets = '{"0":"50","1":"50"}', settled_at = now() where topic = $1`,
      [`${upstream}.absent`],
    );
    await sendUp('absent', [asJson('absent', { n: 2 }, { timestamp: `${datedFrom}` })]);
    const topics = { readings: 'readings', events: 'events', absent: 'absent', latest: 'history', dated: 'history' };
    const groups = [
      [inbound, inbound],
      ...Object.entries(topics).map(([name, topic]) => [`${inbound}.${name}`, `${upstream}.${topic}`]),
    ];
    await withAdmin(ns.kafka, async (admin) => {
      await admin.deleteGroups(groups.map(([group]) => group));
      caseline = await ns.serve('api,processor');
      for (const [groupId, topic] of groups) {
        const ends = await admin.fetchTopicOffsets(topic);
        // A transaction's marker may come after the last record.
        const isRead = ({ partition, offset }) =>
          Math.max(0, offset) >= ends.find((end) => end.partition === partition).high - (topic === inbound ? 1 : 0);
        await until(
          () => admin.fetchOffsets({ groupId, topics: [topic] }),
          ([{ partitions }]) => partitions.every(isRead),
        );
      }
    });

    // Then
    await Promise.all([expectHeard('dated', ['lately', 'meanwhile']), expectHeard('latest', ['meanwhile'])]);
    await expectHeard('absent', [1, 2]);
    expect({ cases: await casesNow(), messages: (await ns.count('caseline.messages')) - 3 }).toEqual(before);
  });

  test('a second processor that joins, and is killed within a batch, loses, repeats and reorders nothing', async () => {
    const second = ns.launch('processor');
    await untilGroupHas(ns.kafka, inbound, 2);
    const keys = upTo(4).map((index) => `shared-${index}`);
    const records = keys.flatMap((key, partition) =>
      [opening(key), ...upTo(20).map((n) => step(key, n))].map((record) => asJson(key, record, { partition })),
    );

    // Both have noted their records as seen when they come to wait for this lock.
    await ns.db.transaction(async (tx) => {
      await tx.query('lock caseline.history in share mode');
      await send(ns.kafka, inbound, records);
      const waiting = `pg_locks where relation = '${ns.name}.history'::regclass and not granted`;
      await until(async () => (await tx.query(`select from ${waiting}`)).length >= 2);
      await second.stop('SIGKILL');
    });

    for (const key of keys) await expectHeard(key, upTo(20));
  });
});
