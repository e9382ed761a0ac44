import { createRequire } from 'node:module';
import type { IHeaders, KafkaMessage } from 'kafkajs';
import { addUnder } from '../../engine/groups.js';
import { ByteReader } from './byte-reader.js';
import { maxBatchBytes } from './compression.js';

// kafkajs 2.2.4 reads a fetch in ways that are unsafe on a topic that anyone may write. This file replaces two of its steps.

/** A record as kafkajs has it before it hides the transactions' markers. */
export type FetchedRecord = KafkaMessage & {
  isControlRecord: boolean;
  batchContext: { producerId: string; inTransaction: boolean };
  /** On the stand-in for a batch that could not be read. Its value is the batch, and its offset is the batch's last. */
  unreadable?: string;
};

export interface FetchedPartition {
  messages: FetchedRecord[];
  abortedTransactions: { producerId: string; firstOffset: string }[];
}

const require = createRequire(import.meta.url);
const Decoder: new (bytes: Buffer) => object = require('kafkajs/src/protocol/decoder');
const codecOf: (flags: number) => { decompress(packed: Buffer): Promise<Buffer> } | null =
  require('kafkajs/src/protocol/message/compression').lookupCodecByAttributes;
const decodeOldFormat: (decoder: object, bytes: number) => Promise<FetchedRecord[]> =
  require('kafkajs/src/protocol/messageSet/decoder');

/** Where a batch has its fields. */
const at = {
  length: 8,
  body: 12,
  format: 16,
  flags: 21,
  lastOffsetDelta: 23,
  firstTimestamp: 27,
  maxTimestamp: 35,
  producerId: 43,
  count: 57,
  records: 61,
};
const flag = { brokerTime: 0x08, transactional: 0x10, control: 0x20 };
/** Of one batch. Each may take two bytes there, and a hundred in memory. */
const mostRecordsAndHeaders = 1_000_000;
/** Once a partition has given this much, its other batches are left for the next fetch. */
const enoughBytes = 1024 * 1024;

/** kafkajs would unpack all that was fetched, however large it grows, and fail the whole fetch for one bad batch. */
export async function readBatches(fetched: Buffer): Promise<FetchedRecord[]> {
  if ((fetched[at.format] ?? 2) < 2) return decodeOldFormat(new Decoder(fetched), fetched.length);
  const records: FetchedRecord[] = [];
  for (let rest = fetched, bytes = 0; rest.length >= at.body && bytes < enoughBytes; ) {
    const length = at.body + rest.readUInt32BE(at.length);
    // The broker cuts the last batch off where the fetch is full.
    if (length > rest.length) break;
    for (const record of await readBatch(rest.subarray(0, length))) {
      records.push(record);
      bytes += bytesOf(record);
    }
    rest = rest.subarray(length);
  }
  return records;
}

/** With an allowance for the objects around them. */
export function bytesOf({ key, value, headers = {} }: Pick<KafkaMessage, 'key' | 'value' | 'headers'>): number {
  return [key, value, ...Object.entries(headers).flat(2)].reduce((sum, part) => sum + (part?.length ?? 0), 100);
}

async function readBatch(batch: Buffer): Promise<FetchedRecord[]> {
  const first = batch.readBigInt64BE(0);
  const flags = batch.readInt16BE(at.flags);
  const producerId = `${batch.readBigInt64BE(at.producerId)}`;
  const end: FetchedRecord = {
    offset: `${first + BigInt(batch.readInt32BE(at.lastOffsetDelta))}`,
    timestamp: `${batch.readBigInt64BE(at.maxTimestamp)}`,
    attributes: 0,
    key: null,
    value: null,
    headers: {},
    isControlRecord: (flags & flag.control) !== 0,
    batchContext: { producerId, inTransaction: (flags & flag.transactional) !== 0 },
  };
  try {
    const records = await recordsIn(batch, end);
    // Compaction has taken the last records, or all. Without a marker there, the same batch could be fetched for ever.
    if (records.at(-1)?.offset !== end.offset)
      records.push({ ...end, isControlRecord: true, batchContext: { producerId, inTransaction: false } });
    return records;
  } catch (error) {
    const unreadable =
      `The batch of offsets ${first} to ${end.offset} is damaged, or unpacks to more than ${maxBatchBytes / 2 ** 20} MiB ` +
      `(${(error as Error).message}). Send its records again in smaller batches.`;
    return [{ ...end, value: batch, isControlRecord: false, unreadable }];
  }
}

/** kafkajs copies all of a record's headers for each one, so a few thousand would stop the process for many seconds. */
async function recordsIn(batch: Buffer, end: FetchedRecord): Promise<FetchedRecord[]> {
  let room = mostRecordsAndHeaders;
  function counted(count: number): number {
    if (count < 0) throw new RangeError('it has a negative count');
    room -= count;
    if (room < 0) throw new RangeError(`it has more than ${mostRecordsAndHeaders} records and headers`);
    return count;
  }
  const length = counted(batch.readInt32BE(at.count));
  if (length === 0) return [];
  const [firstOffset, firstTimestamp] = [batch.readBigInt64BE(0), batch.readBigInt64BE(at.firstTimestamp)];
  const flags = batch.readInt16BE(at.flags);
  const packed = batch.subarray(at.records);
  const input = new ByteReader((await codecOf(flags)?.decompress(packed)) ?? packed);
  const lastDelta = batch.readInt32BE(at.lastOffsetDelta);
  let delta = -1;

  const records = Array.from({ length }, () => {
    const record = new ByteReader(input.take(input.zigzag()));
    const attributes = record.byte();
    const createdAt = firstTimestamp + BigInt(record.zigzag());
    const previous = delta;
    delta = record.zigzag();
    // To commit such an offset would skip the batches that follow.
    if (delta <= previous || delta > lastDelta) throw new RangeError("a record's offset is out of order");
    return {
      attributes,
      timestamp: flags & flag.brokerTime ? end.timestamp : `${createdAt}`,
      offset: `${firstOffset + BigInt(delta)}`,
      key: bytesOrNull(record),
      value: bytesOrNull(record),
      headers: headersIn(record, counted(record.zigzag())),
      isControlRecord: end.isControlRecord,
      batchContext: end.batchContext,
    };
  });
  if (!input.isAtEnd) throw new RangeError('it has more records than it says');
  return records;
}

function bytesOrNull(record: ByteReader): Buffer | null {
  const length = record.zigzag();
  return length === -1 ? null : record.take(length);
}

/** In the shape that kafkajs gives them, since a project's own code may use it too: a name that repeats has an array. */
function headersIn(record: ByteReader, count: number): IHeaders {
  const headers = new Map<string, Buffer[]>();
  for (let left = count; left > 0; left--) {
    const name = record.take(record.zigzag()).toString();
    addUnder(headers, name, bytesOrNull(record) as Buffer);
  }
  return Object.fromEntries([...headers].map(([name, values]) => [name, values.length === 1 ? values[0] : values]));
}

/**
 * kafkajs takes the aborted transactions to be listed as they began, and to begin one record at a time. They are listed
 * as they ended, so where two producers overlap it lets aborted records through and drops committed ones.
 */
export function hideAborted(partition: FetchedPartition): void {
  const beginnings = new Map<string, bigint[]>();
  for (const { producerId, firstOffset } of partition.abortedTransactions.splice(0)) {
    addUnder(beginnings, producerId, BigInt(firstOffset));
  }
  if (beginnings.size === 0) return;
  for (const record of partition.messages) {
    const { producerId, inTransaction } = record.batchContext;
    const pending = beginnings.get(producerId);
    if (!inTransaction || pending?.[0] === undefined || pending[0] > BigInt(record.offset)) continue;
    if (record.isControlRecord) pending.shift();
    // As a marker it is hidden, and still moves the position on.
    else record.isControlRecord = true;
  }
}

export function takeOverReading(): void {
  const path = require.resolve('kafkajs/src/protocol/requests/fetch/v4/decodeMessages');
  require(path);
  // kafkajs loads the users of this module at its first fetch.
  (require.cache[path] as NodeJS.Module).exports = (decoder: { readBytes(): Buffer | null }) =>
    readBatches(decoder.readBytes() ?? Buffer.alloc(0));

  type Fetch = (request: unknown) => Promise<{ responses: { partitions: FetchedPartition[] }[] }>;
  const broker: { fetch: Fetch } = require('kafkajs/src/broker').prototype;
  const { fetch } = broker;
  broker.fetch = async function (request) {
    const response = await fetch.call(this, request);
    for (const { partitions } of response.responses) partitions.forEach(hideAborted);
    return response;
  };
}
