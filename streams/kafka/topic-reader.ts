import type { Cluster } from 'kafkajs';
import type { KafkaClient } from './client.js';
import { clusterOf, readCommitted } from './connections.js';
import { errorTypeOf, KafkaRefused, rethrowExplained } from './errors.js';
import type { FetchedPartition, FetchedRecord } from './record-batches.js';

export type TopicRecord = FetchedRecord & { partition: number };

const fetchBytesPerPartition = 256 * 1024;
/** A fetch returns as soon as there is data. This bounds how long a quiet broker holds up the others. */
const longestWaitMs = 100;

/** Reads a topic with no group: it needs no right to one, disturbs none, and leaves no offsets behind. */
export class TopicReader {
  readonly #cluster: Cluster;
  readonly #topic: string;
  #positions = new Map<number, bigint>();
  #ends = new Map<number, bigint>();
  #hasFailed = false;

  constructor(kafka: KafkaClient, topic: string) {
    this.#cluster = clusterOf(kafka);
    this.#topic = topic;
  }

  /** A number is that of the records before each partition's end. */
  async open(from: 'start' | 'end' | number): Promise<void> {
    try {
      await this.#cluster.connect();
      await this.#cluster.addTargetTopic(this.#topic);
      this.#ends = await this.#offsetsAt('end');
      this.#positions = from === 'end' ? new Map(this.#ends) : await this.#offsetsAt('start');
      if (typeof from === 'number') this.#skipToLast(BigInt(from));
    } catch (error) {
      if (errorTypeOf(error) !== 'UNKNOWN_TOPIC_OR_PARTITION') rethrowExplained(error);
      throw new KafkaRefused(`Kafka has no topic ${this.#topic}. Check CASELINE_NAMESPACE, or run "caseline setup".`);
    }
  }

  /** Whether it has read all that the topic held when it was opened. */
  get hasCaughtUp(): boolean {
    return [...this.#positions].every(([partition, position]) => position >= (this.#ends.get(partition) ?? 0n));
  }

  /** The next records, if any come within a moment. After an error it can be called again, and loses none. */
  async read(): Promise<TopicRecord[]> {
    try {
      if (this.#hasFailed) await this.#cluster.refreshMetadata();
      this.#hasFailed = false;
      const leaders = this.#cluster.findLeaderForPartitions(this.#topic, [...this.#positions.keys()]);
      const fetched = await Promise.all(Object.entries(leaders).map((leader) => this.#fetch(...leader)));
      return fetched.flat().flatMap(({ partition, messages }) => this.#advance(partition, messages));
    } catch (error) {
      this.#hasFailed = true;
      if (errorTypeOf(error) !== 'OFFSET_OUT_OF_RANGE') rethrowExplained(error);
      // Retention has overtaken it, or the topic was made anew.
      const [starts, ends] = await Promise.all([this.#offsetsAt('start'), this.#offsetsAt('end')]);
      for (const [partition, start] of starts) {
        const position = this.#positions.get(partition) ?? start;
        if (position <= start || position > (ends.get(partition) ?? 0n)) this.#positions.set(partition, start);
      }
      return [];
    }
  }

  close(): Promise<void> {
    return this.#cluster.disconnect();
  }

  #skipToLast(count: bigint): void {
    for (const [partition, end] of this.#ends) {
      if (end - count > (this.#positions.get(partition) ?? 0n)) this.#positions.set(partition, end - count);
    }
  }

  async #offsetsAt(edge: 'start' | 'end'): Promise<Map<number, bigint>> {
    const topic = this.#topic;
    const partitions = this.#cluster.findTopicPartitionMetadata(topic).map((each) => ({ partition: each.partitionId }));
    const [found] = await this.#cluster.fetchTopicsOffset([{ topic, partitions, fromBeginning: edge === 'start' }]);
    return new Map(found?.partitions.map(({ partition, offset }) => [partition, BigInt(offset)]));
  }

  async #fetch(nodeId: string, led: number[]): Promise<(FetchedPartition & { partition: number })[]> {
    const broker = await this.#cluster.findBroker({ nodeId });
    const partitions = led.map((partition) => ({
      partition,
      fetchOffset: `${this.#positions.get(partition)}`,
      maxBytes: fetchBytesPerPartition,
    }));
    const topics = [{ topic: this.#topic, partitions }];
    const { responses } = await broker.fetch({ isolationLevel: readCommitted, maxWaitTime: longestWaitMs, topics });
    return responses[0]?.partitions ?? [];
  }

  /** A batch comes whole, so it may begin before the position. */
  #advance(partition: number, records: FetchedRecord[]): TopicRecord[] {
    const position = this.#positions.get(partition) ?? 0n;
    const fresh = records.filter(({ offset }) => BigInt(offset) >= position);
    const last = fresh.at(-1);
    if (last) this.#positions.set(partition, BigInt(last.offset) + 1n);
    return fresh.filter(({ isControlRecord }) => !isControlRecord).map((record) => ({ ...record, partition }));
  }
}
