import { createRequire } from 'node:module';
import kafkajs from 'kafkajs';
import { expect, test } from 'vitest';
import { registerCodecs } from '../../streams/kafka/compression.js';
import { hideAborted, readBatches } from '../../streams/kafka/record-batches.js';

const require = createRequire(import.meta.url);
const { RecordBatch } = require('kafkajs/src/protocol/recordBatch/v0');
const Record = require('kafkajs/src/protocol/recordBatch/record/v0');
const Decoder = require('kafkajs/src/protocol/decoder');
const decodeInKafkajs = require('kafkajs/src/protocol/recordBatch/v0/decoder');

registerCodecs();

/** Offsets 10 and up. */
async function batchOf(records: object[], more = {}): Promise<Buffer> {
  const { buffer } = await RecordBatch({
    firstOffset: 10,
    firstTimestamp: 1000,
    maxTimestamp: 5000,
    lastOffsetDelta: records.length - 1,
    records: records.map((record, offsetDelta) => Record({ offsetDelta, key: null, value: null, ...record })),
    ...more,
  });
  return buffer;
}

const outline = ({ offset, isControlRecord }) => `${offset} ${isControlRecord ? 'hidden' : 'shown'}`;

test.each([
  ['plain', {}, 0],
  ['packed', { compression: kafkajs.CompressionTypes.GZIP }, 0],
  ["with the broker's times", {}, 0x08],
  ['of markers', { transactional: true }, 0x20],
])('a batch is read as kafkajs reads it: %s', async (_, options, flag) => {
  const batch = await batchOf(
    [{ key: 'k', value: 'v', timestampDelta: 70, headers: { once: 'a', thrice: ['b', 'c', 'd'] } }, { value: '' }, {}],
    options,
  );
  batch[22] |= flag;

  const { records } = await decodeInKafkajs(new Decoder(batch));

  expect(records).toMatchObject(await readBatches(batch));
  expect(await readBatches(batch)).toHaveLength(3);
});

test.each([
  ['all its records', [], ['12 hidden']],
  ['its last records', [{ value: 'kept' }], ['10 shown', '12 hidden']],
])('the position gets past a batch from which compaction has taken %s', async (_, records, expected) => {
  const cutOff = (await batchOf([{ value: 'too large for this fetch' }], { firstOffset: 13 })).subarray(0, -1);

  const read = await readBatches(Buffer.concat([await batchOf(records, { lastOffsetDelta: 2 }), cutOff]));

  expect(read.map(outline)).toEqual(expected);
});

test('the end of a compacted batch does not pass for the end of its aborted transaction', async () => {
  const aborted = { transactional: true, producerId: 7, lastOffsetDelta: 1 };
  const batches = [await batchOf([{}], aborted), await batchOf([{}, {}], { ...aborted, firstOffset: 12 })];
  const messages = await readBatches(Buffer.concat(batches));

  hideAborted({ messages, abortedTransactions: [{ producerId: '7', firstOffset: '10' }] });

  expect(messages.map(outline)).toEqual(['10 hidden', '11 hidden', '12 hidden', '13 hidden']);
});

test('a record with very many headers does not hold the process up', async () => {
  const headers = Object.fromEntries(Array.from({ length: 30_000 }, (_, index) => [`h${index}`, '']));

  const [record] = await readBatches(await batchOf([{ headers }]));

  expect(Object.keys(record.headers)).toHaveLength(30_000);
});

test('a batch with more records than memory should hold is set aside whole', async () => {
  const batch = await batchOf([{}], { lastOffsetDelta: 1_000_000 });
  batch.writeInt32BE(1_000_001, 57);

  expect(await readBatches(batch)).toMatchObject([
    { offset: '1000010', unreadable: expect.stringContaining('more than 1000000 records and headers') },
  ]);
});

test.each([
  ['an offset beyond its batch', [{}, { offsetDelta: 50 }], () => {}, 'offset is out of order'],
  [
    'a value that is longer than its record',
    [{}, { value: 'v' }],
    (batch) => batch.writeInt8(40, batch.length - 3),
    'ends too early',
  ],
  ['more records than it counts', [{}, {}], (batch) => batch.writeInt32BE(1, 57), 'more records than it says'],
  ['a negative count', [{}, {}], (batch) => batch.writeInt32BE(-2, 57), 'negative count'],
])('a batch with %s is set aside, and the position moves just past it', async (_, records, damage, fault) => {
  const batch = await batchOf(records);
  damage(batch);

  expect(await readBatches(batch)).toMatchObject([{ offset: '11', unreadable: expect.stringContaining(fault) }]);
});
