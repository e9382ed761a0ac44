import type { Lane } from '../../../schemas/records.generated.js';
import { lanes } from '../../../schemas/topics.js';
import type { TopicRecord } from '../../../store/dead-letters/letters.js';
import type { Delivery, Source } from '../../../streams/feed.js';
import type { Host } from '../turns.js';
import type { Move, World } from '../world.js';
import { type Broker, partitions } from './broker.js';
import { Member } from './member.js';

export interface Partition {
  topic: string;
  number: number;
  lane: Lane;
  log: TopicRecord[];
  committed: number;
}

/** A consumer group that is laxer than Kafka's: in a storm, a member that has lost its partition can set the offset back. */
export class Group {
  readonly #world: World;
  readonly #name: string;
  readonly #partitions: Partition[];
  readonly #members = new Set<Member>();
  /** Those among whom the partitions were last shared out. */
  #generation: Member[] = [];

  constructor(world: World, broker: Broker, source: Source) {
    this.#world = world;
    this.#name = source.group;
    this.#partitions = lanes.flatMap((lane) => {
      const topic = source.lanes[lane]?.name;
      return topic
        ? partitions.map((number) => ({ topic, number, lane, log: broker.logOf(topic, number), committed: 0 }))
        : [];
    });
  }

  get hasLag(): boolean {
    return this.#partitions.some(({ log, committed }) => committed < log.length);
  }

  join(host: Host): Member {
    const member = new Member(this, host);
    this.#members.add(member);
    return member;
  }

  leave(member: Member): void {
    this.#members.delete(member);
  }

  commit(deliveries: Delivery[]): void {
    const { weather } = this.#world;
    if (weather.strikes('offset commit lost')) return;
    for (const { topic, partition, offset } of deliveries) {
      const read = this.#partitions.find((each) => each.topic === topic && each.number === partition);
      if (read) read.committed = Math.max(Number(offset) + 1, weather.isStormy ? 0 : read.committed);
    }
  }

  moves(): Move[] {
    const running = this.#running();
    const hasChanged =
      running.length !== this.#generation.length || running.some((each) => !this.#generation.includes(each));
    const fetches = running.flatMap((member) =>
      member.behind.map((partition): Move => [15, () => this.#fetch(member, partition)]),
    );
    return hasChanged ? [...fetches, [15, () => this.rebalance()]] : fetches;
  }

  /** A frozen member does not hear of it, and reads on in its old partitions when it wakes. */
  rebalance(): void {
    const running = this.#running();
    this.#generation = running;
    if (running.length === 0) return;
    this.#world.tell(`${this.#name} rebalances`);
    for (const member of running) member.revokeAll();
    for (const partition of this.#partitions) this.#world.dice.pick(running).assign(partition);
  }

  /** Gives the faults of a group their chance. */
  disturb(): void {
    const { dice, weather } = this.#world;
    const running = this.#running();
    const used = this.#partitions.filter(({ log }) => log.length > 0);
    if (running.length === 0 || used.length === 0) return;
    if (weather.strikes('group rewound')) {
      for (const partition of used) partition.committed = dice.below(partition.committed + 1);
      this.rebalance();
    }
    if (running.length > 1 && weather.strikes('two owners of a partition')) {
      const partition = dice.pick(used);
      for (const member of running) member.assign(partition);
    }
  }

  #running(): Member[] {
    return [...this.#members].filter(({ host }) => host.isRunning);
  }

  #fetch(member: Member, partition: Partition): void {
    const { dice, weather } = this.#world;
    const offsets = member.fetch(partition, weather.isStormy ? dice.pick([1, 3, 50]) : 500).map(({ offset }) => offset);
    this.#world.tell(`${member.host.name} fetches ${partition.topic}/${partition.number} at ${offsets.join()}`);
  }
}
