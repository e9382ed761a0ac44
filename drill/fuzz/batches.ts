import { createRequire } from 'node:module';
import { maxBatchBytes, registerCodecs } from '../../streams/kafka/compression.js';
import { bytesOf, type FetchedRecord, readBatches } from '../../streams/kafka/record-batches.js';
import type { Dice } from '../../test/engine/random/dice.js';
import { mutateBytes, randomBytes, several } from './mutate.js';
import { demand, demandNamed, demandSame } from './oracles.js';
import { packers } from './packers.js';

const require = createRequire(import.meta.url);
const encodeRecord: (record: object) => { buffer: Buffer } = require('kafkajs/src/protocol/recordBatch/record/v0');
registerCodecs();

const [firstTimestamp, offsetsPerBatch] = [1_800_000_000_000, 10];

function randomRecord(dice: Dice, offsetDelta: number) {
  const bytes = () => (dice.oneIn(5) ? null : randomBytes(dice, dice.pick([8, 200])));
  const header = () => [dice.pick(['id', 'ce_type', '', 'é', 'constructor']), randomBytes(dice, 9)];
  const headers = Object.fromEntries(several(dice, 3, header));
  return { offsetDelta, timestampDelta: dice.below(2 ** 20) - 1000, key: bytes(), value: bytes(), headers };
}

/** The offsets, the length and the format's number are the broker's, and always sound. The rest is the producer's. */
function batchOf(
  dice: Dice,
  firstOffset: number,
  records: object[],
  damage?: 'records' | 'packing' | 'header',
): Buffer {
  const damagedIf = (part: typeof damage, bytes: Buffer) => (part === damage ? mutateBytes(dice, bytes) : bytes);
  const type = dice.oneIn(2) ? 0 : 1 + dice.below(4);
  const plain = damagedIf('records', Buffer.concat(records.map((record) => encodeRecord(record).buffer)));
  const body = damagedIf('packing', packers[type]?.(dice, plain) ?? plain);
  const header = Buffer.alloc(61);
  header.writeInt16BE(type, 21);
  header.writeBigInt64BE(BigInt(firstTimestamp), 27);
  header.writeInt32BE(records.length, 57);
  header.set(damagedIf('header', header.subarray(21)).subarray(0, 40), 21);
  header.writeBigInt64BE(BigInt(firstOffset));
  header.writeInt32BE(header.length - 12 + body.length, 8);
  header.writeInt8(2, 16);
  header.writeInt32BE(offsetsPerBatch - 1, 23);
  return Buffer.concat([header, body]);
}

/** Two batches, of which the first may be damaged, and then the start of a third. */
export async function fuzzBatches(dice: Dice): Promise<string> {
  const damage = dice.pick([undefined, 'records', 'records', 'packing', 'header'] as const);
  const sent = [0, 1].map(() => several(dice, 5, (index) => randomRecord(dice, 2 * index + dice.below(2))));
  const batches = sent.map((records, index) =>
    batchOf(dice, index * offsetsPerBatch, records, index ? undefined : damage),
  );
  const cutOff = batchOf(dice, 2 * offsetsPerBatch, []).subarray(0, dice.below(61));

  const read = await readBatches(Buffer.concat([...batches, cutOff]));

  const offsets = read.map(({ offset }) => Number(offset));
  const ascends = offsets.every((offset, index) => offset > (offsets[index - 1] ?? -1));
  demand(ascends && offsets.includes(offsetsPerBatch - 1), 'Committing these offsets would skip or repeat.', offsets);
  const [first, second] = [0, 1].map((index) =>
    read.filter(({ offset }) => Math.floor(+offset / offsetsPerBatch) === index),
  ) as [FetchedRecord[], FetchedRecord[]];
  const bytes = first.reduce((sum, record) => sum + bytesOf(record), 0);
  demand(bytes <= 2 * maxBatchBytes, 'One batch takes more memory than its limit.');
  if (!damage) demandRead(first, sent[0], 0);
  // After a large one, the rest is left for the next fetch.
  if (bytes < 2 ** 20) demandRead(second, sent[1], offsetsPerBatch);
  const unreadable = first[0]?.unreadable;
  if (!unreadable) return damage ? 'read' : 'round trips';
  demandNamed(unreadable);
  return 'refused';
}

function demandRead(read: FetchedRecord[], sent: ReturnType<typeof randomRecord>[] = [], firstOffset: number): void {
  demandSame(
    read.flatMap(({ isControlRecord, offset, timestamp, key, value, headers }) =>
      isControlRecord
        ? []
        : { offsetDelta: +offset - firstOffset, timestampDelta: +timestamp - firstTimestamp, key, value, headers },
    ),
    sent,
    'A sound batch is not read as it was written.',
  );
}
