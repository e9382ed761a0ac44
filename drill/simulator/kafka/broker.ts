import { createHash } from 'node:crypto';
import type { TopicRecord } from '../../../store/dead-letters/letters.js';
import type { Move, World } from '../world.js';

interface OutboxRow {
  seq: number;
  topic: string;
  key: string;
  payload: Uint8Array;
}

export const partitions = [0, 1];

/** Stands in for Kafka's logs, and for Debezium, which fills them from the outbox: in order, late, at least once. */
export class Broker {
  readonly #world: World;
  readonly #logs = new Map<string, TopicRecord[]>();
  /** Like the WAL, this keeps a row that has been deleted from its table. */
  readonly #committed: OutboxRow[] = [];
  #relayed = 0;
  readonly #eagerness: number;

  constructor(world: World) {
    this.#world = world;
    this.#eagerness = world.dice.pick([4, 20, 60]);
  }

  get rowsCommitted(): number {
    return this.#committed.length;
  }

  logOf(topic: string, partition: number): TopicRecord[] {
    const log = this.#logs.get(`${topic}/${partition}`) ?? [];
    this.#logs.set(`${topic}/${partition}`, log);
    return log;
  }

  produce(topic: string, key: string, value: Buffer): void {
    const partition = createHash('sha256').update(key).digest().readUInt8() % partitions.length;
    const log = this.logOf(topic, partition);
    const offset = `${log.length}`;
    log.push({ topic, partition, offset, timestamp: Date.now(), key: Buffer.from(key), headers: {}, value });
  }

  /** Call it after each commit. With one transaction at a time, `seq` is the order of the commits. */
  async capture(): Promise<void> {
    const rows = await this.#world.store.db.query<OutboxRow>(
      'select seq::int, topic, key, payload from caseline.outbox where seq > $1 order by outbox.seq',
      [this.#committed.at(-1)?.seq ?? 0],
    );
    this.#committed.push(...rows);
  }

  moves(): Move[] {
    return this.#relayed < this.#committed.length ? [[this.#eagerness, () => this.#relay()]] : [];
  }

  #relay(): void {
    const { dice, weather } = this.#world;
    const back = this.#relayed > 0 && weather.strikes('records relayed twice') ? 1 + dice.below(20) : 0;
    const from = Math.max(0, this.#relayed - back);
    const rows = this.#committed.slice(from, weather.isStormy ? this.#relayed + 1 + dice.below(20) : undefined);
    for (const { topic, key, payload } of rows) this.produce(topic, key, Buffer.from(payload));
    this.#relayed = from + rows.length;
    this.#world.tell(`the relay sends rows ${rows[0]?.seq} to ${rows.at(-1)?.seq}`);
  }
}
