import { pino } from 'pino';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { loadProject, projectOf } from '../../cli/project.js';
import { readSettings } from '../../cli/settings/settings.js';
import { printSetup } from '../../cli/setup/print.js';
import { Codec } from '../../schemas/codec.js';
import { pruneSeen } from '../../store/inbound/seen.js';
import { bindingsOf } from '../../streams/inbound/bindings.js';
import { inboundConsumer } from '../../streams/inbound/read-inbound.js';
import { model } from '../engine/model-builder.js';
import { startEmbedded } from '../support/embedded.js';
import { temporaryFolder } from '../support/folders.js';
import { examplesOf } from '../support/manual.js';

const { api, store, stop } = await startEmbedded();
afterAll(stop);
await api.deploy(model('invoice').catchEvent('paid', { message: 'paid' }).end());

const hour = 3_600_000;
const idRecord = { type: 'record', name: 'shop.Key', fields: [{ name: 'id', type: 'long' }] };
const registered = {
  1: {
    language: 'AVRO',
    texts: [idRecord, { type: 'record', name: 'Row', fields: [{ name: 'key', type: 'shop.Key' }] }],
  },
  2: { language: 'AVRO', texts: [idRecord] },
  3: { language: 'PROTOBUF', texts: [] },
};
const schemaOf = async (id: number) => ({
  ...registered[id],
  texts: registered[id].texts.map((each) => JSON.stringify(each)),
});
const withRegistry = { ...store, codec: await Codec.open({ schemaOf }, []) };
const hex = (digits: string) => Buffer.from(digits, 'hex');

const projectWith = (binding) => projectOf('.', 'config.ts', { inbound: { shop: { topic: 'shop', ...binding } } });

/** Without a binding, that of the inbound topic. */
function consumerOf(binding?: object, on = store) {
  const { signal } = new AbortController();
  const bindings = bindingsOf(store.topology, 3_600_000, binding && projectWith(binding).config.inbound);
  return inboundConsumer(on, { log: pino({ level: 'error' }), signal }, bindings.at(-1));
}

let offsets = 0;
function deliveryOf({ key = 'k', value, headers = {}, ...more }) {
  const bytes = (given) =>
    given && Buffer.from(typeof given === 'string' || Buffer.isBuffer(given) ? given : JSON.stringify(given));
  const raw = Object.fromEntries(Object.entries(headers).map(([name, text]) => [name, bytes(text)]));
  const place = { topic: 'shop', partition: 0, offset: `${offsets++}`, timestamp: Date.now() };
  return { ...place, key: bytes(key), value: bytes(value), headers: raw, ...more };
}

/** What the record asks for, or why it is set aside. */
async function outcomeOf(binding, record) {
  const decoded = await consumerOf(binding, withRegistry).decode(deliveryOf(record));
  return decoded?.fault ? `${decoded.code ?? 'UNDECODABLE'} ${decoded.fault}` : decoded?.record.intent;
}

/** Returns the codes of those that are refused. */
async function apply(binding, ...records) {
  const consumer = consumerOf(binding);
  const decoded = await Promise.all(records.map((record) => consumer.decode(deliveryOf(record))));
  const refused = await consumer.handle(decoded.map(({ record }) => record));
  return [...refused.values()].map(({ code }) => code);
}

const event = { specversion: '1.0', source: '/shop', id: '1', type: 'paid' };
const eventHeaders = Object.fromEntries(Object.entries(event).map(([name, text]) => [`ce_${name}`, text]));
const change = (op: string, rows: object, source = {}) => ({
  op,
  source: { table: 'orders', lsn: 7, ...source },
  ...rows,
});
const connect = (payload) => ({ schema: { type: 'struct' }, payload });
const [plain, cloudevents, debezium, outbox] = [
  { name: 'paid' },
  ...['cloudevents', 'debezium', 'outbox'].map((format) => ({ format })),
];
const wrapping = (binding) => ({ ...binding, payload: ({ value }) => ({ value }) });

describe('a record', () => {
  test.each([
    ['JSON', plain, { value: { a: 1 } }, { kind: 'message', name: 'paid', correlationKey: 'k', payload: { a: 1 } }],
    [
      'numbers too long for a double',
      plain,
      {
        value:
          '{"id":9007199254740993,"safe":9007199254740991,"text":"\\" 9007199254740993","part":0.12345678901234568}',
      },
      { payload: { id: '9007199254740993', safe: 2 ** 53 - 1, text: '" 9007199254740993', part: 0.12345678901234568 } },
    ],
    ['Avro with a reference', plain, { value: hex('000000000154') }, { payload: { key: { id: 42 } } }],
    [
      'an Avro key',
      { ...plain, keyFormat: 'structured' },
      { key: hex('000000000254'), value: {} },
      { correlationKey: '42' },
    ],
    [
      "Java's Long as key",
      { ...plain, keyFormat: 'integer' },
      { key: hex('0000000002000000'), value: {} },
      { correlationKey: '33554432' },
    ],
    [
      'a key that is nested without end',
      { ...plain, keyFormat: 'structured', correlationKey: ({ key }) => key.slice(0, 7) },
      { key: `{"a":${'['.repeat(100_000)}${']'.repeat(100_000)}}`, value: {} },
      { correlationKey: '{"a":[[' },
    ],
    ['a key with a byte order mark', plain, { key: '\ufeffA-17', value: {} }, { correlationKey: 'A-17' }],
    [
      'a key that is no text, by its bytes',
      { ...plain, correlationKey: ({ keyBytes }) => keyBytes[1] },
      { key: hex('00ff'), value: {} },
      { correlationKey: '255' },
    ],
    ["Kafka Connect's JSON", plain, { value: connect({ a: 1 }) }, { payload: { a: 1 } }],
    ['fields that only look like it', plain, { value: { schema: 'v1', payload: 2 } }, { payload: { schema: 'v1' } }],
    [
      'a date from a mapping',
      { ...plain, payload: () => ({ at: new Date(0) }) },
      { value: {} },
      { payload: { at: '1970-01-01T00:00:00.000Z' } },
    ],
    [
      'a binary CloudEvent without data',
      cloudevents,
      { headers: eventHeaders, value: null },
      { name: 'paid', id: '/shop 1' },
    ],
    [
      'a binary CloudEvent with text',
      wrapping(cloudevents),
      { headers: { ...eventHeaders, 'content-type': 'text/plain' }, value: 'Hello' },
      { payload: { value: 'Hello' } },
    ],
    [
      'a structured CloudEvent that repeats its attributes as headers',
      { ...cloudevents, correlationKey: ({ value }) => value.a },
      {
        headers: { ...eventHeaders, 'content-type': 'application/cloudevents+json; charset=UTF-8' },
        value: { ...event, data: { a: 1 } },
      },
      { correlationKey: '1', payload: { a: 1 } },
    ],
    [
      'a CloudEvent with JSON in base64',
      cloudevents,
      { value: { ...event, subject: 's', datacontenttype: 'application/json', data_base64: btoa('{"a":1}') } },
      { correlationKey: 's', payload: { a: 1 } },
    ],
    [
      "a change with Connect's schemas",
      debezium,
      { key: connect({ id: 5 }), value: connect(change('u', { before: { a: 1 }, after: { a: 2 } })) },
      { name: 'orders.updated', correlationKey: '5', payload: { a: 2 } },
    ],
    [
      'a deletion',
      debezium,
      { key: { a: 1, b: 2 }, value: change('d', { before: { a: 1 }, after: null }) },
      { name: 'orders.deleted', correlationKey: '{"a":1,"b":2}', payload: { a: 1 } },
    ],
    [
      'an outbox record with JSON in a string',
      outbox,
      { key: '"A-1"', headers: { id: 'x', eventType: 'paid' }, value: '"{\\"a\\":1}"' },
      { name: 'paid', id: 'x', correlationKey: 'A-1', payload: { a: 1 } },
    ],
    [
      'an expanded outbox record',
      outbox,
      { key: '1e3', headers: { id: 'x', type: 'paid' }, value: { a: 1 } },
      { correlationKey: '1e3', payload: { a: 1 } },
    ],
    [
      'the inbound topic',
      undefined,
      { value: { name: 'paid', correlationKey: 7, caseId: null, payload: '{"a":1}' } },
      { correlationKey: '7', payload: { a: 1 } },
    ],
  ])('is understood: %s', async (_, binding, record, intent) => {
    expect(await outcomeOf(binding, record)).toMatchObject(intent);
  });

  test("is a signal for all, whatever the record's key", async () => {
    expect(await outcomeOf({ kind: 'signal', name: 'audit' }, { value: {} })).toEqual({
      kind: 'signal',
      name: 'audit',
      payload: {},
    });
  });

  test.each([undefined, plain, cloudevents, debezium, outbox])(
    'is passed over if it is a tombstone: %j',
    async (binding) => {
      expect(await outcomeOf(binding, { value: null })).toBeUndefined();
    },
  );

  test.each([
    [plain, hex('7b22ff'), /^UNDECODABLE The value is neither JSON/],
    [plain, hex('000000000300'), /^UNDECODABLE .* its schema is PROTOBUF/],
    [plain, hex('0000000001'), /^UNDECODABLE .*schema 1.* ends too early/],
    [plain, [1], /^UNMAPPABLE record.payload must be object/],
    [plain, '{"__proto__":{}}', /^UNMAPPABLE payload.__proto__ is a name that JavaScript reserves/],
    [plain, `${'{"a":'.repeat(100_000)}1${'}'.repeat(100_000)}`, /^UNMAPPABLE .* nested more than 64 levels/],
    [cloudevents, { ...event, id: '' }, /^UNDECODABLE It is no CloudEvent: it has no "id"/],
    [debezium, { id: 5 }, /^UNDECODABLE It is no Debezium change event/],
    [
      debezium,
      `{"op":"c","source":{"table":{"toString":1}},"after":${'['.repeat(20_000)}${']'.repeat(20_000)}}`,
      /^UNDECODABLE The change event is nested too deeply/,
    ],
    [outbox, {}, /^UNDECODABLE It is no outbox record/],
    [{ ...plain, correlationKey: ({ value }) => value.misspelt }, {}, /^UNMAPPABLE "correlationKey" gave undefined/],
    [{ ...plain, correlationKey: () => 'k'.repeat(256) }, {}, /^UNMAPPABLE record.correlationKey .* 255/],
    [{ ...plain, filter: ({ value }) => value.misspelt }, {}, /^UNMAPPABLE "filter" gave undefined/],
    [
      { ...plain, filter: () => Promise.reject(new Error('late')) },
      {},
      /^UNMAPPABLE "filter" failed: It returned a promise/,
    ],
    [undefined, '"paid"', /^UNMAPPABLE The record is no object/],
    [undefined, { name: 'paid', key: 'k' }, /^UNMAPPABLE record may not have "key"/],
    [undefined, { name: 'paid', payload: '{' }, /^UNMAPPABLE "payload" failed/],
    [undefined, { name: 'paid', caseId: '17' }, /^UNMAPPABLE record.caseId must be a case's id/],
    [undefined, { name: 'paid', ttl: 4e7 }, /^UNMAPPABLE record.ttl must be <= 31622400/],
    [undefined, { kind: 'start', name: 'invoice', ttl: 5 }, /^UNMAPPABLE A start may not have "ttl"/],
  ])('is set aside with its cause: %#', async (binding, value, fault) => {
    expect(await outcomeOf(binding, { value })).toMatch(fault);
  });

  test.each([
    ['Avro', '000000001306617632'],
    ["Java's Long", '000000000000002a'],
    ['Windows-1252', '4dfc6c6c6572'],
    ['UTF-16', '41002d00'],
  ])('whose key is %s, and was to be text, is set aside', async (_, key) => {
    expect(await outcomeOf(plain, { key: hex(key), value: {} })).toMatch(/^UNMAPPABLE Its key .* "keyFormat"/);
  });

  test('in a schema that cannot be read does not have that schema fetched again', async () => {
    const fetching = vi.fn(schemaOf);
    const codec = await Codec.open({ schemaOf: fetching }, []);

    for (const value of ['000000000300', '000000000301']) await codec.decodeAsJson(hex(value));

    expect(fetching).toHaveBeenCalledOnce();
  });

  test('from Debezium has the same id when a restarted connector sends it again, and only then', async () => {
    const idOf = async (source, more = {}) =>
      (await outcomeOf(debezium, { value: change('c', { after: { a: 1 }, ...more }, source) })).id;

    expect(await idOf({ sequence: '[null,"7"]' }, { ts_ms: 2 })).toBe(
      await idOf({ sequence: '["3","7"]' }, { ts_ms: 1 }),
    );
    expect(await idOf({ lsn: 8 })).not.toBe(await idOf({ lsn: 7 }));
  });
});

describe('repeats', () => {
  const starting = { kind: 'start', name: 'invoice', id: ({ key }) => key, windowHours: 2 };
  const copy = (key: string, hoursAgo = 0, more = {}) => ({
    key,
    value: {},
    timestamp: Date.now() - hoursAgo * hour,
    ...more,
  });
  const casesWith = async (key: string) => (await api.get(`/v1/cases?businessKey=${key}`)).items.length;

  test('a record older than the window is refused until it is replayed, and then counts once', async () => {
    expect(await apply(starting, copy('old', 3))).toEqual(['TOO_OLD']);
    expect(await casesWith('old')).toBe(0);

    expect(await apply(starting, copy('old', 3, { isReplay: true }), copy('old', 3, { isReplay: true }))).toEqual([]);
    expect(await apply(starting, copy('old', 3))).toEqual([]);
    expect(await casesWith('old')).toBe(1);
  });

  test('a refused record leaves no trace, so it applies after a fix', async () => {
    const binding = { ...starting, name: 'later' };
    expect(await apply(binding, copy('early'))).toEqual(['NOT_APPLICABLE']);
    await api.deploy(model('later').end());

    expect(await apply(binding, copy('early'))).toEqual([]);
    expect(await casesWith('early')).toBe(1);
  });

  test('a message with the same id, name and key counts once, by whichever way it comes', async () => {
    await api.post('/v1/messages', { name: 'paid', id: 'both', correlationKey: 'both' });

    await apply({ ...plain, id: ({ key }) => key }, copy('both'));

    const kept = await store.db.query(`select sent_by from caseline.messages where correlation_key = 'both'`);
    expect(kept).toEqual([{ sent_by: 'admin' }]);
  });

  test('no copy applies again after its id is pruned, even if the window has grown', async () => {
    const copies = [copy('twice', 1), copy('twice', 0.5)];
    for (const each of copies) await apply(starting, each);
    expect(await pruneSeen(store.db, 100)).toBe(0);
    await store.db.query(
      `update caseline.inbound_seen set expires_at = now() - interval '1 s' where newest_copy_at < now() - interval '10 min'`,
    );
    expect(await pruneSeen(store.db, 100)).toBeGreaterThan(0);

    expect(await apply({ ...starting, windowHours: 1000 }, ...copies, copy('fresh'))).toEqual(['TOO_OLD', 'TOO_OLD']);
    expect([await casesWith('twice'), await casesWith('fresh')]).toEqual([1, 1]);
  });
});

test('a start waits while the API would refuse it, and a message does not', async () => {
  const full = { ...store, policy: { ...store.policy, limits: { ...store.policy.limits, backlog: 0 } } };
  const consumer = consumerOf(undefined, full);
  const handle = async (value) => consumer.handle([(await consumer.decode(deliveryOf({ value }))).record]);
  const cases = async () => (await api.get('/v1/cases?businessKey=patient')).items;

  const start = handle({ kind: 'start', name: 'invoice', correlationKey: 'patient' });
  await handle({ name: 'paid', correlationKey: 'patient' });
  expect(await cases()).toEqual([]);

  full.policy.limits.backlog = 100;
  await start;
  await api.completed((await cases())[0].id);
});

test("the manual's records and bindings work", async () => {
  const [start, paid] = examplesOf('docs/upstream-teams.md', 'json')[0].trim().split('\n');
  const { config } = await loadProject(
    temporaryFolder({ 'caseline.config.ts': examplesOf('docs/upstream-teams.md', 'ts')[0] }),
  );
  const payment = { paymentId: 'p', invoice: 'INV-17', status: 'settled', method: 'card' };

  await apply(undefined, { value: start }, { value: paid });

  const [{ id }] = (await api.get('/v1/cases?businessKey=INV-17')).items;
  expect((await api.completed(id)).dossier).toEqual({ cents: 2400, method: 'card' });
  expect(await outcomeOf(config.inbound.payments, { value: payment })).toEqual({
    ...JSON.parse(paid),
    kind: 'message',
    id: 'p',
  });
});

describe('the config', () => {
  test.each([
    [{}, 'inbound.shop must have "name": that of the message or the signal, or the case type to start'],
    [{ ...cloudevents, kind: 'start' }, 'inbound.shop must have "name"'],
    [{ ...plain, topic: 'a b' }, 'inbound.shop.topic must be the name of one topic'],
    [{ ...plain, format: 'avro' }, 'inbound.shop.format must be one of "plain", "cloudevents", "debezium", "outbox"'],
    [{ ...plain, from: '2020-01-01T10:00' }, 'inbound.shop.from must be "earliest", "latest" or a past time'],
    [{ ...plain, correlationKey: 'orderId' }, 'inbound.shop.correlationKey must be a function of the record'],
    [{ ...plain, kind: 'event' }, 'inbound.shop.kind must be one of "message", "signal", "start"'],
    [{ ...plain, key: () => 1 }, 'inbound.shop may not have "key"'],
  ])('is refused with the place and the fix: %j', (binding, fault) => {
    expect(() => projectWith(binding)).toThrow(`config.ts: ${fault}`);
  });

  test('gives setup --print the rights that its bindings need', () => {
    const acls = printSetup(readSettings({}), store.topology, projectWith(plain), 'acls');

    expect(acls).toMatch(/Read --group caseline.inbound --topic caseline.inbound$/m);
    expect(acls).toMatch(/Read --group caseline.inbound.shop --topic shop$/m);
  });
});

test('a start brings its people and links, the links also as the JSON text that Avro carries', async () => {
  const ties = { people: { applicant: ['ana'] }, links: [{ relation: 'order', url: 'https://shop.example/7' }] };
  const start = { kind: 'start', name: 'invoice', correlationKey: 'tied', ...ties };

  await apply(undefined, { value: start }, { value: { ...start, links: JSON.stringify(ties.links) } });

  expect((await api.get('/v1/cases?businessKey=tied')).items.map(({ metadata }) => metadata)).toEqual([ties, ties]);
});
