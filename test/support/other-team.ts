// The team that owns the topics of test/support/outbound-project, with a plain Kafka client.
import { randomUUID } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import kafkajs from 'kafkajs';
import type { Namespace } from './namespace.js';
import { withAdmin } from './topics.js';
import { until } from './until.js';

export const outboundProject = fileURLToPath(new URL('outbound-project', import.meta.url));

export async function playOtherTeam({ kafka, name }: Namespace) {
  const topicOf = (topic: string) => `team.${name}.${topic}`;
  const makeTopics = (...topics: string[]) =>
    withAdmin(kafka, async (admin) => {
      const plans = topics.map((topic) => ({
        topic: topicOf(topic),
        // A new topic's partitions get their leaders one by one, and a request that only some take is repeated.
        numPartitions: topic === 'later' ? 1 : 2,
        configEntries: topic === 'news' ? [{ name: 'max.message.bytes', value: '100000' }] : [],
      }));
      await admin.createTopics({ waitForLeaders: false, topics: plans });
      await until(() => admin.fetchTopicMetadata({ topics: topics.map(topicOf) }).catch(() => false));
    });
  await makeTopics('requests', 'replies', 'news', 'orders');

  const producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
  const consumer = kafka.consumer({ groupId: randomUUID(), maxWaitTimeInMs: 100 });
  const team = {
    topicOf,
    makeTopics,
    records: [],
    onRecord: (_record): unknown => undefined,
    /** Waits until it has read this many records with the key. */
    read: (key: string, count = 1) =>
      until(
        () => team.records.filter((record) => record.key === key),
        ({ length }) => length >= count,
      ),
    /** Each as a correlation id and a value. A string is sent as it is. */
    async reply(...replies: [string | undefined, unknown][]) {
      const messages = replies.map(([id, value]) => ({
        key: id,
        headers: id ? { 'correlation-id': id } : {},
        value: typeof value === 'string' ? value : JSON.stringify(value),
      }));
      await producer.send({ topic: topicOf('replies'), messages });
    },
    close: () => Promise.all([producer.disconnect(), consumer.disconnect()]),
  };
  await producer.connect();
  await consumer.subscribe({ topics: ['requests', 'news'].map(topicOf), fromBeginning: true });
  await consumer.run({
    async eachMessage({ message: { key, headers, value } }) {
      const texts = Object.entries(headers).map(([header, bytes]) => [header, `${bytes}`]);
      const record = { key: key?.toString(), headers: Object.fromEntries(texts), value };
      team.records.push(record);
      team.onRecord(record);
    },
  });
  return team;
}
