import { createRequire } from 'node:module';
import type { KafkaMessage } from 'kafkajs';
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
const Decoder = require('kafkajs/src/protocol/decoder');
const decodeBatch: (decoder: unknown) => Promise<{ records: FetchedRecord[] }> =
  require('kafkajs/src/protocol/recordBatch/v0/decoder');
const decodeOldFormat: (decoder: unknown, bytes: number) => Promise<FetchedRecord[]> =
  require('kafkajs/src/protocol/messageSet/decoder');

/** Where a batch has its fields. */
const at = { length: 8, body: 12, format: 16, flags: 21, lastOffsetDelta: 23, timestamp: 35, producerId: 43 };
const transactional = 0x10;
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
  try {
    return (await decodeBatch(new Decoder(batch))).records;
  } catch (error) {
    const first = batch.readBigInt64BE(0);
    const last = first + BigInt(batch.readInt32BE(at.lastOffsetDelta));
    const standIn: FetchedRecord = {
      offset: `${last}`,
      timestamp: `${batch.readBigInt64BE(at.timestamp)}`,
      attributes: 0,
      key: null,
      value: batch,
      headers: {},
      isControlRecord: false,
      batchContext: {
        producerId: `${batch.readBigInt64BE(at.producerId)}`,
        inTransaction: (batch.readInt16BE(at.flags) & transactional) !== 0,
      },
      unreadable:
        `The batch of offsets ${first} to ${last} is damaged, or unpacks to more than ${maxBatchBytes / 2 ** 20} MiB ` +
        `(${(error as Error).message}). Send its records again in smaller batches.`,
    };
    return [standIn];
  }
}

/**
 * kafkajs takes the aborted transactions to be listed as they began, and to begin one record at a time. They are listed
 * as they ended, so where two producers overlap it lets aborted records through and drops committed ones.
 */
export function hideAborted(partition: FetchedPartition): void {
  const beginnings = new Map<string, bigint[]>();
  for (const { producerId, firstOffset } of partition.abortedTransactions.splice(0)) {
    if (!beginnings.has(producerId)) beginnings.set(producerId, []);
    beginnings.get(producerId)?.push(BigInt(firstOffset));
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
