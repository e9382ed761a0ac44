import type { Lane } from '../schemas/records.generated.js';
import type { DeadLetter, TopicRecord } from '../store/dead-letters/letters.js';

export interface Delivery extends TopicRecord {
  lane: Lane;
  /** It comes from the dead letters, at an operator's wish. */
  isReplay?: boolean;
}

/** A consumer group, and the topic that it reads in each lane. Every `Queue` is one. */
export interface Source {
  group: string;
  lanes: { normal: { name: string }; bulk?: { name: string } };
  /** Where the normal lane begins. By default `earliest`. It is settled once, and holds over restarts and rewinds. */
  from?: 'earliest' | 'latest' | Date;
}

export const lanesOf = ({ lanes }: Source): { lane: Lane; topic: string }[] =>
  Object.entries(lanes).map(([lane, { name }]) => ({ lane: lane as Lane, topic: name }));

/**
 * The records of one source, at least once each, in order within a partition. Consumers pull from it and do not know
 * which relay fills it. One batch at a time: take, commit its effects, acknowledge, and only then take again.
 */
export interface Reader {
  /** Resolves when `take` is likely to return something (from this lane, if one is given), or the signal aborts. */
  waitForDeliveries(signal: AbortSignal, lane?: Lane): Promise<void>;
  /** At most `limit`, of which at most `bulkLimit` are from the bulk lane. */
  take(limit: number, bulkLimit?: number): Delivery[];
  acknowledge(deliveries: Delivery[]): Promise<void>;
  notReady(): string | undefined;
  close(): Promise<void>;
}

/** What a consumer pulls from: its reader's records, and those of its dead letters that are to be replayed. */
export interface Feed extends Omit<Reader, 'acknowledge'> {
  /** Leaves out the dead letters that a rewind has brought again. Only a replay applies those. */
  withoutLettered(deliveries: Delivery[]): Promise<Delivery[]>;
  /** Keeps the dead among them, and acknowledges them all. */
  settle(deliveries: Delivery[], dead: DeadLetter[]): Promise<void>;
}

export type OpenFeed = (source: Source) => Feed;
