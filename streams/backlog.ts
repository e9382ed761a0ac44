import type { Lane } from '../schemas/records.generated.js';
import type { Delivery } from './feed.js';

/** While both lanes have work, bulk gets one delivery in this many, so that it ends. */
const bulkShare = 10;

/** Deliveries that were fetched and not yet taken. Normal work goes first, and partitions take turns. */
export class Backlog {
  /** A partition is present only while it has deliveries. */
  readonly #lanes: Record<Lane, Map<number, Delivery[]>> = { normal: new Map(), bulk: new Map() };
  #normalSinceBulk = 0;

  /** Without a lane, in either. */
  has(lane?: Lane): boolean {
    return lane ? this.#lanes[lane].size > 0 : this.has('normal') || this.has('bulk');
  }

  add(lane: Lane, partition: number, deliveries: Delivery[]): void {
    if (deliveries.length === 0) return;
    this.#lanes[lane].set(partition, this.#lanes[lane].get(partition)?.concat(deliveries) ?? deliveries);
  }

  take(limit: number, bulkLimit = limit): Delivery[] {
    const { normal, bulk } = this.#lanes;
    const bulkRoom = Math.min(limit, bulkLimit);
    if (normal.size === 0) return takeInTurn(bulk, bulkRoom);
    if (bulk.size === 0 || bulkRoom === 0) return takeInTurn(normal, limit);
    // The share is counted over batches, because a busy worker takes one delivery at a time.
    const owed = takeInTurn(bulk, Math.min(bulkRoom, Math.floor(this.#normalSinceBulk / (bulkShare - 1))));
    const urgent = takeInTurn(normal, limit - owed.length);
    this.#normalSinceBulk += urgent.length - owed.length * (bulkShare - 1);
    return [...urgent, ...owed];
  }

  clear(): void {
    this.#lanes.normal.clear();
    this.#lanes.bulk.clear();
  }
}

function takeInTurn(partitions: Map<number, Delivery[]>, limit: number): Delivery[] {
  const taken: Delivery[] = [];
  const share = Math.ceil(limit / partitions.size);
  // A partition with more to give is put back at the end of the map, where this loop or the next call will meet it.
  for (const [partition, deliveries] of partitions) {
    if (taken.length >= limit) break;
    taken.push(...deliveries.splice(0, Math.min(share, limit - taken.length)));
    partitions.delete(partition);
    if (deliveries.length > 0) partitions.set(partition, deliveries);
  }
  return taken;
}
