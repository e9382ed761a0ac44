// All the way from a record's bytes to what it asks for, as a binding's consumer takes it.
import type { Json, Variables } from '../../engine/index.js';
import { inWireFormat } from '../../schemas/codec.js';
import type { Topology } from '../../schemas/topics.js';
import type { Store } from '../../store/store.js';
import type { Delivery } from '../../streams/feed.js';
import { bindingsOf } from '../../streams/inbound/bindings.js';
import { inboundConsumer } from '../../streams/inbound/read-inbound.js';
import type { Loop } from '../../streams/service.js';
import type { Dice } from '../../test/engine/random/dice.js';
import { awkwardKeys, codecWith, jsonWords, randomJson } from './json.js';
import { mutateBytes, randomBytes } from './mutate.js';
import { demand, demandJson, demandNamed, demandSame } from './oracles.js';

const limits = { dossierBytes: 512 * 1024, dossierDepth: 64 };
const codec = await codecWith({ language: 'JSON', texts: ['{}'] }, { language: 'PROTOBUF', texts: [''] });
const store = { codec, policy: { limits } } as Store;

const bindings = bindingsOf({ inbound: { name: 'inbound' } } as Topology, 1, {
  plain: { topic: 'plain', name: 'order', keyFormat: 'integer' },
  cloudevents: { topic: 'cloudevents', format: 'cloudevents' },
  debezium: { topic: 'debezium', format: 'debezium' },
  outbox: { topic: 'outbox', format: 'outbox' },
});
const consumers = new Map(
  bindings.map((binding) => [binding.source.lanes.normal.name, inboundConsumer(store, {} as Loop, binding)]),
);

type Written = [topic: string, value: Json, headers?: Record<string, string>];
const event = { specversion: '1.0', id: '1', source: 'shop', type: 'order' };

/** Each way in which a producer wraps a payload. */
const wrappings: ((payload: Variables) => Written)[] = [
  (payload) => ['inbound', { kind: 'message', name: 'order', id: 7, correlationKey: 'K', ttl: 60, payload }],
  (payload) => [
    'inbound',
    { kind: 'start', name: 'order', title: 'T', labels: { a: 'b' }, payload: JSON.stringify(payload) },
  ],
  (payload) => ['plain', payload],
  (payload) => ['plain', { schema: { type: 'struct' }, payload }],
  (data) => ['cloudevents', { ...event, subject: 'K', data }],
  (data) => [
    'cloudevents',
    { ...event, datacontenttype: 'application/json', data_base64: bytesOf(data).toString('base64') },
  ],
  (data) => [
    'cloudevents',
    data,
    Object.fromEntries(Object.entries(event).map(([name, text]) => [`ce_${name}`, text])),
  ],
  (after) => ['debezium', { op: 'u', source: { table: 'orders', lsn: 1 }, before: { id: 1 }, after }],
  (payload) => ['outbox', JSON.stringify(payload), { id: '1', type: 'order' }],
];

const bytesOf = (value: Json): Buffer => Buffer.from(JSON.stringify(value));

/** Still JSON, with a part of the wrong kind, or none. */
function misshapen(dice: Dice, value: Json): Json {
  const entries = typeof value === 'object' && value !== null ? Object.entries(value) : [];
  if (entries.length === 0 || dice.oneIn(5)) return dice.oneIn(8) ? 'DEEP' : randomJson(dice, 2);
  const [key, part] = dice.pick(entries);
  return { ...(value as Variables), [dice.oneIn(8) ? dice.pick(awkwardKeys) : key]: misshapen(dice, part) };
}

/** Deeper than `JSON.stringify` could write. */
const deep = `${'['.repeat(12_000)}${']'.repeat(12_000)}`;
const misshapenBytes = (dice: Dice, value: Json): Buffer =>
  Buffer.from(JSON.stringify(misshapen(dice, value)).replace('"DEEP"', deep));

export async function fuzzRecords(dice: Dice): Promise<string> {
  const payload = { order: dice.below(100), lines: [{ name: dice.pick(['é😀', '"', '12345678901234567890']) }] };
  const [topic, value, texts = {}] = dice.pick(wrappings)(payload);
  const headers = Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, Buffer.from(text) as Buffer]));
  const delivery: Delivery = {
    lane: 'normal',
    topic,
    partition: 0,
    offset: '0',
    timestamp: 1,
    key: Buffer.from('K'),
    headers,
    value: bytesOf(value),
  };
  const damage = dice.pick<(() => unknown) | undefined>([
    undefined,
    () => Object.assign(delivery, { value: misshapenBytes(dice, value) }),
    () => Object.assign(delivery, { value: misshapenBytes(dice, value) }),
    () => Object.assign(delivery, { value: dice.oneIn(20) ? null : mutateBytes(dice, bytesOf(value), jsonWords) }),
    () => Object.assign(delivery, { key: dice.pick([null, randomBytes(dice, 9), misshapenBytes(dice, { id: 1 })]) }),
    () =>
      Object.assign(headers, {
        [dice.pick(['id', 'type', 'ce_id', 'ce___proto__', 'content-type'])]: randomBytes(dice, 4),
      }),
  ]);
  damage?.();
  if (delivery.value && dice.oneIn(4)) delivery.value = inWireFormat(damage ? dice.below(3) : 0, delivery.value);

  // A throw would pass for an outage of the registry, and hold the partition up for ever.
  const decoded = await consumers.get(topic)?.decode(delivery);

  if (decoded && 'record' in decoded) {
    const { intent } = decoded.record;
    if (!damage) demandSame(intent.payload, payload, 'A payload has changed on its way.');
    demandJson(intent, 2 * limits.dossierBytes);
    const unstorable = /(?<!\\)(\\\\)*(\\u0000|\\ud[89a-f])|"__proto__":/;
    demand(!unstorable.test(JSON.stringify(intent)), 'What cannot be stored has passed.', intent);
    return damage ? 'read' : 'round trips';
  }
  demand(damage, 'A sound record is refused.', decoded);
  demandNamed(decoded?.fault ?? '');
  return 'refused';
}
