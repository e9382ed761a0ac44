import { Backlog } from '../../../streams/backlog.js';
import type { Delivery, Reader } from '../../../streams/feed.js';
import { Wakeup } from '../../../streams/wakeup.js';
import type { Host } from '../turns.js';
import type { Group, Partition } from './group.js';

/** One process's reader in a consumer group. It gets records only when the simulator has it fetch. */
export class Member implements Reader {
  readonly host: Host;
  /** Its place in each partition that it believes it owns. */
  readonly #positions = new Map<Partition, number>();
  readonly #group: Group;
  readonly #backlog = new Backlog();
  readonly #arrived = new Wakeup();

  constructor(group: Group, host: Host) {
    this.#group = group;
    this.host = host;
  }

  /** The partitions in which there is something for it to fetch. */
  get behind(): Partition[] {
    return [...this.#positions].filter(([{ log }, position]) => position < log.length).map(([partition]) => partition);
  }

  assign(partition: Partition): void {
    this.#positions.set(partition, partition.committed);
  }

  revokeAll(): void {
    this.#positions.clear();
    this.#backlog.clear();
  }

  fetch(partition: Partition, limit: number): Delivery[] {
    const { log, lane, number } = partition;
    const from = this.#positions.get(partition) ?? log.length;
    const deliveries = log.slice(from, from + limit).map((record) => ({ ...record, lane }));
    this.#positions.set(partition, from + deliveries.length);
    this.#backlog.add(lane, number, [...deliveries]);
    this.#arrived.notify();
    return deliveries;
  }

  async waitForDeliveries(signal: AbortSignal, lane?: Delivery['lane']): Promise<void> {
    while (!this.#backlog.has(lane) && !signal.aborted) await this.#arrived.wait(signal);
  }

  take(limit: number, bulkLimit?: number): Delivery[] {
    return this.#backlog.take(limit, bulkLimit);
  }

  async acknowledge(deliveries: Delivery[]): Promise<void> {
    if (this.host.isRunning) this.#group.commit(deliveries);
  }

  notReady(): undefined {}

  async close(): Promise<void> {
    this.#group.leave(this);
  }
}
