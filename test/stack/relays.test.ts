import { SchemaRegistry } from '@kafkajs/confluent-schema-registry';
import pino from 'pino';
import { expect, test } from 'vitest';
import { Connect } from '../../connectors/index.js';
import { addToOutbox } from '../../store/outbox.js';
import { whilePollerHeld } from '../../store/relay/hold.js';
import { hasRelayed, markOutbox } from '../../store/relay/marks.js';
import { resendOutbox } from '../../store/relay/resend.js';
import { relayState } from '../../store/relay/state.js';
import { lossesOf } from '../../store/retention/state.js';
import { handToPoller, slotStatements } from '../../store/setup/relay-statements.js';
import { sendOwed } from '../../streams/relay/poller.js';
import { model } from '../engine/model-builder.js';
import { inParallel } from '../support/api.js';
import { counting, freshNamespace } from '../support/on-stack.js';
import { describeOnStack } from '../support/stack.js';
import { readWholeTopic } from '../support/topics.js';
import { until } from '../support/until.js';

const claim = model('claim').serviceTask('register', counting).userTask('review').serviceTask('pay', counting).end();
const on = (relay: string) => ({ CASELINE_RELAY: relay });
const briefOutbox = { CASELINE_OUTBOX_RETENTION: 'PT1S' };
const loop = { log: pino({ level: 'silent' }), signal: new AbortController().signal };

async function runClaim(api) {
  const { status, dossier } = await api.complete(await api.run('claim'), 'review');
  expect([status, dossier]).toEqual(['completed', { count: 2 }]);
}

async function untilRelayed({ db }) {
  const mark = await markOutbox(db);
  await until(() => hasRelayed(db, mark));
}

async function untilPruned(ns) {
  await until(async () => (await ns.count('caseline.outbox')) === 0);
  expect(await lossesOf(ns.db)).toEqual([]);
}

/** Cases run until the returned function is called. */
function load(apis): () => Promise<unknown> {
  let goesOn = true;
  const lanes = inParallel(4, 4, async (lane) => {
    while (goesOn) await runClaim(apis[lane % apis.length]);
  });
  return () => {
    goesOn = false;
    return lanes;
  };
}

async function untilMoreCases(ns) {
  const before = await ns.completedCases();
  await until(async () => (await ns.completedCases()) > before + 8);
}

/** Once repeats are dropped, each case's events are all there, and in order. */
async function expectWholeEvents(ns) {
  await untilRelayed(ns);
  const registry = new SchemaRegistry({ host: ns.env.CASELINE_SCHEMA_REGISTRY_URL });
  const reached = {};
  for (const { value } of await readWholeTopic(ns.kafka, `${ns.name}.case-events`)) {
    const { caseId, sequence } = await registry.decode(value);
    expect(sequence).toBeLessThanOrEqual((reached[caseId] ?? 0) + 1);
    reached[caseId] = Math.max(sequence, reached[caseId] ?? 0);
  }
  const cases = await ns.db.query('select id, sequence from caseline.cases');
  expect(reached).toEqual(Object.fromEntries(cases.map(({ id, sequence }) => [id, sequence])));
}

describeOnStack('the relays', () => {
  test.each(['poller', 'embedded'])('cases run through %s, with each role in its own process', async (relay) => {
    // No sweep comes to the poller's help.
    const ns = await freshNamespace({ ...on(relay), CASELINE_POLLER_SWEEP_MS: '3600000' });
    const [{ api }] = await Promise.all(['api', 'processor,lists', 'worker'].map((roles) => ns.serve(roles)));
    await api.deploy(claim);

    await runClaim(api);
    await inParallel(20, 20, () => runClaim(api));

    await until(
      () => api.get('/v1/lists/cases?status=completed'),
      ({ items }) => items.length === 21,
    );
    expect(await relayState(ns.db)).toEqual({ relay });
    if (relay === 'poller') await expectWholeEvents(ns);

    const otherKind = on(relay === 'embedded' ? 'poller' : 'embedded');
    const refusals = await Promise.all([ns.cli(['setup'], otherKind), ns.cli(['serve'], otherKind)]);
    expect(refusals).toMatchObject([
      { code: 1, output: expect.stringContaining('another CASELINE_NAMESPACE') },
      { code: 1, output: expect.stringContaining(`Set CASELINE_RELAY=${relay}`) },
    ]);
  });

  test('switching there and back under load, with interruptions and a frozen sender, loses and reorders nothing', async () => {
    // Given a process with each setting, and an outbox that is pruned all the while
    const ns = await freshNamespace({ ...on('debezium'), ...briefOutbox });
    const [old, spare] = await Promise.all([ns.serve(), ns.serve('api', on('poller'))]);
    const connector = () => new Connect(ns.env.CASELINE_CONNECT_URL).state(ns.name);
    await old.api.deploy(claim);
    const stopLoad = load([old.api, spare.api]);
    await untilMoreCases(ns);

    // When it switches to the poller
    const { output } = await ns.cli(['setup'], on('poller'));
    expect(output).toContain('The poller has taken over');
    expect(output).not.toContain('oldest row');
    await ns.setUp(on('')); // Without the setting, the relay stays.
    await untilMoreCases(ns);
    expect([await relayState(ns.db), (await connector()).reason]).toEqual([{ relay: 'poller' }, 'it is not installed']);

    // When a switch back ends after it has made the slot, and is repeated
    for (const statement of slotStatements(ns.name)) await ns.db.query(statement);
    expect(await relayState(ns.db)).toMatchObject({ relay: 'poller', slot: { state: 'idle' } });
    await ns.setUp(on('debezium'));
    await untilMoreCases(ns);
    await stopLoad();
    expect(await relayState(ns.db)).toMatchObject({ relay: 'debezium', slot: { state: 'streaming' } });
    await expectWholeEvents(ns);

    // When a switch to the poller ends before it has removed the connector, and is repeated
    await ns.db.query(handToPoller((await markOutbox(ns.db)).seq));
    const stopMoreLoad = load([old.api]);
    await ns.setUp(on('poller'));
    expect(await relayState(ns.db)).toEqual({ relay: 'poller' });
    expect(await ns.count('pg_publication where pubname = $1', [ns.name])).toBe(0);
    await stopMoreLoad();

    // When a process freezes during its turn
    await until(async () => {
      spare.signal('SIGCONT');
      await untilRelayed(ns);
      await spare.api.start('claim');
      spare.signal('SIGSTOP');
      return ns.count(`caseline.relay where turn_ends_at > now()`);
    });
    await runClaim(old.api);
    spare.signal('SIGCONT');
    await runClaim(spare.api);

    await untilPruned(ns);
    await expectWholeEvents(ns);
  });

  test('what a stopped connector never sent outlasts its retention, until the poller has sent it', async () => {
    // Given a case that was started after Debezium had stopped
    const ns = await freshNamespace({ ...on('debezium'), ...briefOutbox, CASELINE_PARTITIONS: '1' });
    const { api } = await ns.serve();
    await api.deploy(claim);
    await untilPruned(ns);
    await new Connect(ns.env.CASELINE_CONNECT_URL).stop(ns.name);
    await until(async () => (await relayState(ns.db)).trouble);
    const { id } = await api.start('claim');
    const unsent = await ns.count('caseline.outbox');
    expect(unsent).toBeGreaterThan(0);

    // When the poller takes over, and does not get to send at once
    await whilePollerHeld(ns.db, async () => {
      expect((await ns.cli(['setup'], on('poller'))).output).toContain('oldest row');
      const [{ due }] = await ns.db.query(`select (now() + interval '2 s')::text as due`);
      await until(() =>
        ns.count(`caseline.retention where (pruned_at ->> 'outbox')::timestamptz > $1::text::timestamptz`, [due]),
      );
      expect(await ns.count('caseline.outbox')).toBe(unsent);
    });

    // Then
    await until(
      () => api.get(`/v1/cases/${id}`),
      ({ tasks }) => tasks[0]?.elementId === 'review',
    );
    await untilPruned(ns);
    await expectWholeEvents(ns);
  });

  test("the poller's records are Debezium's, byte for byte", async () => {
    const ns = await freshNamespace({ ...on('debezium'), CASELINE_PARTITIONS: '7' });
    const topic = `${ns.name}.signals`;
    const keys = ['', ' ', '"quoted"', '12', 'Ünï 😀', ...Array.from({ length: 30 }, () => crypto.randomUUID())];
    const traceparent = '00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01';
    await addToOutbox(
      ns.db,
      keys.map((key, n) => ({ topic, key, payload: Buffer.from([0, 255, n]), ...(n % 2 && { traceparent }) })),
    );
    await untilRelayed(ns);

    await sendOwed(ns.db, ns.kafka, loop, await resendOutbox(ns.db));

    const records = await readWholeTopic(ns.kafka, topic);
    for (const n of keys.keys()) {
      const [debezium, ...poller] = records
        .filter(({ value }) => value[2] === n)
        .map(({ partition, key, value, headers }) => ({ partition, key, value, headers }));
      expect(poller).toEqual([debezium]);
    }
  });
});
