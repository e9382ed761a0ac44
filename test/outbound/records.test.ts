import { describe, expect, test } from 'vitest';
import { buildRecord } from '../../streams/outbound/build-record.js';
import { encoderFor } from '../../streams/outbound/encoders.js';

const task = { key: 'task-1', caseId: 'case-1', taskType: 'ask', dossier: { amount: 900 } };

async function build(binding, latestOf?) {
  const whole = { topic: 'credit', value: ({ dossier }) => dossier, ...binding };
  return buildRecord('shop', whole, encoderFor(whole, { latestOf }), task);
}

const failureOf = (building: Promise<unknown>) =>
  building.then(undefined, ({ failure, permanent }) => `${failure.code} ${permanent}: ${failure.message}`);

describe('a record', () => {
  test("is keyed by its case, and a binding's headers cannot replace its id or its correlation", async () => {
    const headers = () => ({ id: 'mine', cid: 'mine', tenant: 'a', absent: undefined });

    const record = await build({ headers, reply: { topic: 'answers', correlationHeader: 'cid' } });

    expect(record).toEqual({
      key: 'case-1',
      headers: { id: 'task-1', cid: 'task-1', tenant: 'a', 'reply-topic': 'answers' },
      value: Buffer.from('{"amount":900}'),
    });
  });

  test('can be a tombstone, or have no key', async () => {
    expect(await build({ key: () => null, value: () => null })).toMatchObject({ key: null, value: null });
  });

  test('can be a structured CloudEvent', async () => {
    const { headers, value } = await build({
      cloudEvent: { type: 'asked', mode: 'structured' },
      headers: () => ({ ce_subject: 'o-7' }),
    });

    expect(headers).toEqual({ id: 'task-1', 'content-type': 'application/cloudevents+json' });
    expect(JSON.parse(`${value}`)).toEqual({
      specversion: '1.0',
      id: 'task-1',
      source: '/caseline/shop',
      type: 'asked',
      subject: 'o-7',
      datacontenttype: 'application/json',
      data: { amount: 900 },
    });
  });

  test.each([
    [{ value: () => undefined }, /"value" .* returned nothing/],
    [{ value: () => ({ rate: Number.NaN }) }, /"rate" is NaN/],
    [{ value: () => Promise.reject(new Error('Later.')) }, /returned a promise/],
    [{ value: ({ dossier }) => dossier.customer.id }, /"value" in the binding of "ask" failed: Cannot read/],
    [{ key: ({ dossier }) => dossier.orderId }, /"key" .* returned undefined/],
    [{ headers: () => ({ count: 3 }) }, /header "count" is no string/],
  ])('is not built from a faulty mapping: %#', async (binding, cause) => {
    expect(await failureOf(build(binding))).toMatch(new RegExp(`^RECORD_NOT_BUILT true: .*${cause.source}`));
  });
});

describe("a team's schema", () => {
  const latest =
    (language: string, ...schemas: object[]) =>
    async () => ({ id: 7, language, texts: schemas.map((schema) => JSON.stringify(schema)) });
  const money = { type: 'record', name: 'Money', fields: [{ name: 'cents', type: 'long' }] };
  const fields = [
    { name: 'price', type: 'Money' },
    { name: 'note', type: ['null', 'string'], default: null },
  ];
  const avro = latest('AVRO', money, { type: 'record', name: 'Order', fields });
  const json = latest(
    'JSON',
    { $id: 'money.json', type: 'integer' },
    { $schema: 'https://json-schema.org/draft/2020-12/schema', properties: { price: { $ref: 'money.json' } } },
  );

  test('may refer to others, and fills in its defaults', async () => {
    const { value } = await build({ encoding: 'avro', value: () => ({ price: { cents: 1 } }) }, avro);
    const { value: text } = await build({ encoding: 'json-schema', value: () => ({ price: 1 }) }, json);

    expect([...value]).toEqual([0, 0, 0, 0, 7, 2, 0]);
    expect(`${text}`).toBe('\0\0\0\0\x07{"price":1}');
  });

  test.each([
    ['avro', avro, { price: { cents: 1 }, nte: 'secret' }, 'value may not have "nte"'],
    ['avro', avro, { price: { cents: 'secret' } }, 'value.price.cents must be "long"'],
    ['avro', avro, {}, 'value.price must be Money'],
    ['json-schema', json, { price: 'secret' }, 'value.price must be integer'],
  ])('refuses a misfit by its field, without quoting it: %#', async (encoding, latestOf, value, cause) => {
    expect(await failureOf(build({ encoding, value: () => value }, latestOf))).toBe(
      `VALUE_NOT_IN_SCHEMA true: The value does not fit the latest schema of subject credit-value: ${cause}.`,
    );
  });

  test('in another language is not used', async () => {
    expect(await failureOf(build({ encoding: 'avro' }, json))).toMatch(/^SUBJECT_NOT_USABLE false: .*is JSON/);
  });

  test('is looked up again before a value is refused, since its owner may just have changed it', async () => {
    const answers = [json, latest('JSON', {})];
    const encode = encoderFor({ topic: 'credit', encoding: 'json-schema' }, { latestOf: () => answers.shift()() });
    await encode({ price: 1 });

    expect(`${await encode({ price: 'free' })}`).toMatch('{"price":"free"}');
  });

  test('serves on through an outage of the registry, once it is known', async () => {
    const down = () => Promise.reject(new Error('It is down.'));
    const answers = [down, json, down];
    const encode = encoderFor({ topic: 'credit', encoding: 'json-schema' }, { latestOf: () => answers.shift()() });

    expect(await failureOf(encode({ price: 1 }))).toBe('REGISTRY_UNAVAILABLE false: It is down.');
    // A misfit makes it ask again.
    expect(await failureOf(encode({ price: 'x' }))).toMatch('VALUE_NOT_IN_SCHEMA');
    expect(`${await encode({ price: 1 })}`).toMatch('{"price":1}');
    expect(answers).toEqual([]);
  });
});
