import type { Database } from '../../store/database/database.js';
import type { OutboxRow } from '../../store/outbox.js';
import { failTurn, finishTurn, type Outlook, type Turn, takeTurn } from '../../store/relay/turns.js';
import type { KafkaClient } from '../kafka/client.js';
import { errorTypeOf, KafkaUnavailable } from '../kafka/errors.js';
import { Producer } from '../kafka/producer.js';

const mostRows = 1000;
/** So soon does every sender know of partitions that were added behind Caseline's back. */
const metadataMaxAge = 5000;

/** Sends what the poller owes, a batch at a time, as the records that Debezium would make of it. */
export class Sender {
  readonly #db: Database;
  readonly #producer: Producer;
  #generation: number | undefined;
  #maxRows = mostRows;

  constructor(db: Database, kafka: KafkaClient) {
    this.#db = db;
    // No retries within a turn: the next one begins with a fresh look at the database and the cluster.
    this.#producer = new Producer(kafka, { metadataMaxAge, retry: { retries: 0 } });
  }

  /** Sends one batch, if there is one and no other process is at it. */
  async sendBatch(): Promise<Outlook> {
    const outlook = await takeTurn(this.#db, this.#maxRows);
    const { turn } = outlook;
    if (!turn) return outlook;
    await this.#send(turn).catch((error) => this.#fail(turn, error));
    await finishTurn(this.#db, turn);
    this.#maxRows = Math.min(this.#maxRows * 4, mostRows);
    return outlook;
  }

  close(): Promise<void> {
    return this.#producer.close();
  }

  async #send({ generation, rows }: Turn): Promise<void> {
    if (generation !== this.#generation) await this.close();
    this.#generation = generation;
    const topics = [...new Set(rows.map(({ topic }) => topic))];
    if (topics.length === 0) return;
    await this.#producer.send(
      topics.map((topic) => ({ topic, messages: rows.filter((row) => row.topic === topic).map(recordOf) })),
    );
  }

  async #fail(turn: Turn, cause: Error): Promise<never> {
    // Or each new try would repeat a whole batch on the topics that do take their part of it.
    this.#maxRows = 1;
    const failure = failureOf(turn, cause);
    await Promise.all([this.close(), failTurn(this.#db, turn, failure)]);
    throw new KafkaUnavailable(`The poller could not send. ${failure} (${cause.message})`, { cause });
  }
}

const recordOf = ({ id, key, payload, traceparent }: OutboxRow) => ({
  key,
  value: payload,
  headers: { id, traceparent },
});

const fixes: Record<string, string> = {
  UNKNOWN_TOPIC_OR_PARTITION: 'If a topic is gone, run "caseline recover".',
  TOPIC_AUTHORIZATION_FAILED: 'Apply "caseline setup --print acls".',
  MESSAGE_TOO_LARGE: 'Run "caseline setup", which sets max.message.bytes.',
};

/** Names no host, since the probes show it to anyone. */
function failureOf({ rows }: Turn, error: Error): string {
  const type = errorTypeOf(error);
  if (!type) return 'Kafka does not answer.';
  const topics = [...new Set(rows.map(({ topic }) => topic))].join(', ');
  return `Kafka answers ${type} for ${topics}. ${fixes[type] ?? ''}`.trim();
}
