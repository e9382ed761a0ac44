import kafkajs, { type ProducerConfig, type TopicMessages } from 'kafkajs';
import type { KafkaClient } from './client.js';

/** Puts a key where Java's producer would, and so Debezium. One send at a time. */
export class Producer {
  readonly #kafka: KafkaClient;
  readonly #config: ProducerConfig;
  #connected: kafkajs.Producer | undefined;
  #addressed = new Set<string>();

  constructor(kafka: KafkaClient, config: Pick<ProducerConfig, 'retry' | 'metadataMaxAge'>) {
    this.#kafka = kafka;
    this.#config = config;
  }

  /** Resolves once all in-sync replicas have every record. If it throws, any of them may be there all the same. */
  async send(topicMessages: TopicMessages[]): Promise<void> {
    const producer = this.#connected ?? (await this.#connect());
    this.#addressed = new Set();
    const answers = await producer.sendBatch({ topicMessages, acks: -1 });
    // When kafkajs retries, it leaves out the brokers that have answered. If a partition that failed has meanwhile
    // moved to one of those, it reports success for records that it never wrote.
    for (const { topicName, partition } of answers) this.#addressed.delete(`${topicName}-${partition}`);
    const [missed] = this.#addressed;
    if (missed) throw new Error(`Partition ${missed} changed its leader, and did not acknowledge its records.`);
  }

  /** The next send connects again, and looks at the topics afresh. */
  async close(): Promise<void> {
    const producer = this.#connected;
    this.#connected = undefined;
    await producer?.disconnect().catch(() => {});
  }

  async #connect(): Promise<kafkajs.Producer> {
    const partitionOf = kafkajs.Partitioners.DefaultPartitioner();
    // Not idempotent: after a failed send kafkajs uses its sequence numbers again, which can lose the next one.
    const producer = this.#kafka.producer({
      ...this.#config,
      allowAutoTopicCreation: false,
      createPartitioner: () => (record) => {
        const partition = partitionOf(record);
        this.#addressed.add(`${record.topic}-${partition}`);
        return partition;
      },
    });
    this.#connected = producer;
    await producer.connect();
    return producer;
  }
}
