import type { Batch, Consumer, IHeaders } from 'kafkajs';
import type { Logger } from 'pino';
import type { Lane } from '../../schemas/records.generated.js';
import type { Queries } from '../../store/database/database.js';
import type { StartingPoint } from '../../store/inbound/starting-points.js';
import { Backlog } from '../backlog.js';
import type { Delivery, Reader, Source } from '../feed.js';
import { pause } from '../service.js';
import { Wakeup } from '../wakeup.js';
import type { KafkaClient } from './client.js';
import { errorTypeOf } from './errors.js';
import { GroupPosition, nameOf } from './group-position.js';
import { bytesOf, type FetchedRecord } from './record-batches.js';
import { findStartingPoint } from './starting-point.js';

const fetchBytesPerPartition = 256 * 1024;
/** A partition is not fetched while this much of it waits here, so memory does not grow with the lag. */
const pauseAtBytes = fetchBytesPerPartition;
const rejoinAfterMs = 1000;
const warnEveryMs = 60_000;

/** Not the errors' own texts: those name brokers, and anyone may read the readiness probe. */
const troubles: Record<string, string> = {
  UNKNOWN_TOPIC_OR_PARTITION: 'its topic does not exist.',
  TOPIC_AUTHORIZATION_FAILED: 'Caseline may not read its topic. "caseline setup --print acls" lists the rights.',
  GROUP_AUTHORIZATION_FAILED: 'Caseline may not join it. "caseline setup --print acls" lists the rights.',
};

/**
 * A member of a consumer group. kafkajs only fills a backlog in memory, and never waits for the work: so heartbeats
 * go on through a slow batch or an outage, and one batch can span partitions.
 *
 * After a rebalance the old owner of a partition may still be at work on a batch that the new owner also reads. Both
 * go through the partition in order from a point up to which all is done, and the database lets one of them win.
 */
export class KafkaFeed implements Reader {
  readonly #kafka: KafkaClient;
  readonly #db: Queries;
  readonly #source: Source;
  readonly #sessionTimeoutMs: number;
  readonly #log: Logger;
  readonly #backlog = new Backlog();
  readonly #arrivals = new Wakeup();
  readonly #closing = new AbortController();
  readonly #position: GroupPosition;
  readonly #membership: Promise<void>;
  #consumer: Consumer | undefined;
  #start: StartingPoint | undefined;
  #trouble: string | undefined = 'it has not joined yet.';
  /** The partitions that were fetched since the last rebalance. */
  #partitions = new Map<string, { bytes: number; resume?: () => void }>();

  constructor(kafka: KafkaClient, db: Queries, source: Source, sessionTimeoutMs: number, log: Logger) {
    this.#kafka = kafka;
    this.#db = db;
    this.#source = source;
    this.#sessionTimeoutMs = sessionTimeoutMs;
    this.#log = log.child({ group: source.group });
    const loop = { log: this.#log, signal: this.#closing.signal };
    this.#position = new GroupPosition(loop, (offsets) => this.#consumer?.commitOffsets(offsets));
    this.#membership = this.#stayInGroup();
  }

  async waitForDeliveries(signal: AbortSignal, lane?: Lane): Promise<void> {
    while (!this.#backlog.has(lane) && !signal.aborted) await this.#arrivals.wait(signal);
  }

  take(limit: number, bulkLimit?: number): Delivery[] {
    const deliveries = this.#backlog.take(limit, bulkLimit);
    for (const delivery of deliveries) {
      const partition = this.#partitions.get(nameOf(delivery));
      if (!partition) continue;
      partition.bytes -= bytesOf(delivery);
      if (partition.bytes >= pauseAtBytes) continue;
      partition.resume?.();
      partition.resume = undefined;
    }
    return deliveries;
  }

  async acknowledge(deliveries: Delivery[]): Promise<void> {
    this.#position.done(deliveries);
  }

  notReady(): string | undefined {
    return this.#trouble && `Group ${this.#source.group} is not being read: ${this.#trouble}`;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#membership;
  }

  /** kafkajs gives up for good on some errors and restarts on others. Here every crash leads to a new consumer. */
  async #stayInGroup(): Promise<void> {
    const { signal } = this.#closing;
    let quietUntil = 0;
    while (!signal.aborted) {
      const consumer = this.#kafka.consumer({
        groupId: this.#source.group,
        sessionTimeout: this.#sessionTimeoutMs,
        rebalanceTimeout: this.#sessionTimeoutMs,
        heartbeatInterval: Math.min(1000, this.#sessionTimeoutMs / 4),
        // A fetch returns as soon as there is data. This only bounds how late a resumed partition or a stop is noticed.
        maxWaitTimeInMs: 250,
        maxBytesPerPartition: fetchBytesPerPartition,
        // So soon are added partitions read.
        metadataMaxAge: 5000,
        allowAutoTopicCreation: false,
        retry: { restartOnFailure: async () => false },
      });
      try {
        await this.#consumeUntilClosed(consumer);
        await this.#position.committed();
      } catch (error) {
        const known = troubles[errorTypeOf(error) ?? ''];
        this.#trouble = known ?? 'Kafka cannot be reached, or refuses.';
        // Another team's topic may be missing for weeks.
        if (!known || performance.now() > quietUntil) {
          this.#log.warn(
            { topic: this.#source.lanes.normal.name },
            `Waiting for Kafka: ${known ?? (error as Error).message}`,
          );
          quietUntil = known ? performance.now() + warnEveryMs : 0;
        }
      }
      this.#consumer = undefined;
      this.#forgetPartitions();
      await consumer.disconnect().catch(() => {});
      await pause(rejoinAfterMs, signal);
    }
  }

  async #consumeUntilClosed(consumer: Consumer): Promise<void> {
    const ended = new Wakeup();
    let crash: Error | undefined;
    function endWith(error: Error): void {
      crash ??= error;
      ended.notify();
    }
    consumer.on(consumer.events.CRASH, ({ payload }) => endWith(payload.error));
    consumer.on(consumer.events.GROUP_JOIN, ({ payload }) => {
      this.#forgetPartitions();
      this.#trouble = undefined;
      this.#log.info({ partitions: payload.memberAssignment }, 'Joined the group.');
    });

    // kafkajs keeps a fetch from `eachBatch` if it holds only transactions' markers and aborted records.
    consumer.on(consumer.events.END_BATCH_PROCESS, ({ payload }) => {
      if (payload.batchSize === 0) this.#position.fetched(payload, BigInt(payload.lastOffset) + 1n);
    });

    this.#consumer = consumer;
    this.#start ??= await findStartingPoint(this.#kafka, this.#db, this.#source);
    await consumer.connect();
    await consumer.subscribe({
      topics: Object.values(this.#source.lanes).map(({ name }) => name),
      fromBeginning: true,
    });
    // kafkajs would fetch from the same broker again and again, though its partitions have long had other leaders.
    consumer.on(consumer.events.REQUEST_TIMEOUT, ({ payload }) =>
      endWith(new Error(`Broker ${payload.broker} does not answer.`)),
    );
    await consumer.run({ autoCommit: false, eachBatch: async ({ batch, pause }) => this.#receive(batch, pause) });
    if (!crash) await ended.wait(this.#closing.signal);
    if (crash) throw crash;
  }

  #receive(batch: Batch, pausePartition: () => () => void): void {
    const { topic, partition, messages, highWatermark } = batch;
    const lane: Lane = topic === this.#source.lanes.bulk?.name ? 'bulk' : 'normal';
    const deliveries = (messages as FetchedRecord[]).map(({ offset, timestamp, key, headers, value, unreadable }) => ({
      lane,
      topic,
      partition,
      offset,
      timestamp: Number(timestamp),
      key,
      headers: lastOfEach(headers),
      value,
      unreadable,
    }));
    if (lane === 'normal' && this.#skipsToStart(deliveries[0] as Delivery, highWatermark)) return;
    const name = nameOf({ topic, partition });
    const state = this.#partitions.get(name) ?? { bytes: 0 };
    this.#partitions.set(name, state);
    for (const delivery of deliveries) state.bytes += bytesOf(delivery);
    if (state.bytes >= pauseAtBytes) state.resume = pausePartition();
    this.#position.fetched(batch, BigInt(batch.lastOffset()) + 1n, deliveries.at(-1));
    this.#backlog.add(lane, partition, deliveries);
    this.#arrivals.notify();
  }

  /** Not by a committed offset, which a rewind or a week without members would undo. */
  #skipsToStart({ topic, partition, offset, timestamp }: Delivery, end: string): boolean {
    const first = this.#start?.offsets[partition];
    if (!this.#start || first === undefined || BigInt(offset) >= BigInt(first)) return false;
    // A later record at an earlier offset, or an earlier end, means that the topic was made anew.
    if (timestamp > this.#start.settledAt.getTime() || BigInt(end) < BigInt(first)) return false;
    this.#consumer?.seek({ topic, partition, offset: first });
    this.#position.fetched({ topic, partition }, BigInt(first));
    return true;
  }

  /** After a rebalance kafkajs fetches from the committed offsets again, so what waits here would come twice. */
  #forgetPartitions(): void {
    if (this.#consumer) for (const { resume } of this.#partitions.values()) resume?.();
    this.#partitions = new Map();
    this.#position.forget();
    this.#backlog.clear();
  }
}

function lastOfEach(headers: IHeaders = {}): Delivery['headers'] {
  const last = Object.entries(headers).map(([name, values]) => [name, Array.isArray(values) ? values.at(-1) : values]);
  return Object.fromEntries(last.filter(([, value]) => Buffer.isBuffer(value)));
}
