import type { Lane } from '../schemas/records.generated.js';
import type { Queue } from '../schemas/topics.js';

export interface Delivery {
  lane: Lane;
  topic: string;
  partition: number;
  offset: string;
  key: string | null;
  value: Buffer | null;
}

/**
 * The records of one queue, at least once each, in order within a partition. Consumers pull from it and do not know
 * which relay fills it. One batch at a time: take, commit its effects, acknowledge, and only then take again.
 */
export interface Feed {
  /** Resolves when `take` is likely to return something (from this lane, if one is given), or the signal aborts. */
  waitForDeliveries(signal: AbortSignal, lane?: Lane): Promise<void>;
  /** At most `limit`, of which at most `bulkLimit` are from the bulk lane. */
  take(limit: number, bulkLimit?: number): Delivery[];
  acknowledge(deliveries: Delivery[]): Promise<void>;
  notReady(): string | undefined;
  close(): Promise<void>;
}

export type OpenFeed = (queue: Queue) => Feed;
