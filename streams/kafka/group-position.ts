import type { TopicPartitionOffset } from 'kafkajs';
import type { Delivery } from '../feed.js';
import { type Loop, pause } from '../service.js';

type Partition = Pick<Delivery, 'topic' | 'partition'>;

interface Progress {
  /** Where the next fetch begins. It may lie past the last record: transactions leave markers, and aborted records. */
  fetchedTo: bigint;
  /** The offset of the last record that was fetched, until that is done. */
  lastOpen?: string;
}

const commitEveryMs = 100;

export const nameOf = ({ topic, partition }: Partition): string => `${topic} ${partition}`;

/**
 * Commits how far all is done, in the partitions that were fetched since the last rebalance.
 * Nobody waits for the broker: an offset that is never committed only causes repeats.
 */
export class GroupPosition {
  readonly #loop: Loop;
  readonly #commitOffsets: (offsets: TopicPartitionOffset[]) => Promise<void> | undefined;
  #progress = new Map<string, Progress>();
  #uncommitted = new Map<string, TopicPartitionOffset>();
  #committing: Promise<void> | undefined;

  constructor(loop: Loop, commitOffsets: (offsets: TopicPartitionOffset[]) => Promise<void> | undefined) {
    this.#loop = loop;
    this.#commitOffsets = commitOffsets;
  }

  /** A fetch has ended before the offset `to`. `last` is the last record in it that needs work. */
  fetched(partition: Partition, to: bigint, last?: Pick<Delivery, 'offset'>): void {
    const lastOpen = last?.offset ?? this.#progress.get(nameOf(partition))?.lastOpen;
    this.#progress.set(nameOf(partition), { fetchedTo: to, lastOpen });
    if (lastOpen === undefined) this.#advance(partition, to);
  }

  /** Each partition's records must be done in order. */
  done(records: Pick<Delivery, 'topic' | 'partition' | 'offset'>[]): void {
    for (const [name, record] of new Map(records.map((each) => [nameOf(each), each]))) {
      const progress = this.#progress.get(name);
      if (!progress) continue;
      if (progress.lastOpen === record.offset) progress.lastOpen = undefined;
      this.#advance(record, progress.lastOpen === undefined ? progress.fetchedTo : BigInt(record.offset) + 1n);
    }
  }

  forget(): void {
    this.#progress = new Map();
    this.#uncommitted = new Map();
  }

  async committed(): Promise<void> {
    await this.#committing;
  }

  #advance({ topic, partition }: Partition, offset: bigint): void {
    this.#uncommitted.set(nameOf({ topic, partition }), { topic, partition, offset: `${offset}` });
    // Not at once, so that a batch's partitions share a request.
    this.#committing ??= Promise.resolve().then(() => this.#commit());
  }

  /** A failed commit is tried again: on a quiet partition no later one would follow, and retention waits for it. */
  async #commit(): Promise<void> {
    const { log, signal } = this.#loop;
    while (this.#uncommitted.size > 0) {
      const waiting = this.#uncommitted;
      const offsets = new Map(waiting);
      waiting.clear();
      await this.#commitOffsets([...offsets.values()])?.catch((error: Error) => {
        log.debug(`Offsets were not committed: ${error.message}`);
        if (signal.aborted) return;
        // After a rebalance nobody looks at this map again.
        for (const [name, offset] of offsets) if (!waiting.has(name)) waiting.set(name, offset);
      });
      await pause(commitEveryMs, signal);
    }
    this.#committing = undefined;
  }
}
