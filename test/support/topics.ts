// Plain kafkajs, as another team would use it.
import { randomUUID } from 'node:crypto';
import kafkajs, { type Admin, type Kafka, type KafkaMessage, type Message } from 'kafkajs';
import { until } from './until.js';

export async function withAdmin<Result>(kafka: Kafka, work: (admin: Admin) => Promise<Result>): Promise<Result> {
  const admin = kafka.admin();
  await admin.connect();
  return work(admin).finally(() => admin.disconnect());
}

/** As the topic's retention would, but at once. */
export function expireRecords(kafka: Kafka, topic: string, beforeMs = Date.now()): Promise<void> {
  return withAdmin(kafka, async (admin) =>
    admin.deleteTopicRecords({ topic, partitions: await admin.fetchTopicOffsetsByTimestamp(topic, beforeMs) }),
  );
}

/** Reads a topic from its beginning until there is enough. */
export async function readTopic(kafka: Kafka, topic: string, isEnough: (messages: KafkaMessage[]) => boolean) {
  const messages: (KafkaMessage & { partition: number })[] = [];
  const consumer = kafka.consumer({ groupId: randomUUID(), maxWaitTimeInMs: 100 });
  await consumer.connect();
  try {
    await consumer.subscribe({ topic, fromBeginning: true });
    await consumer.run({
      eachMessage: async ({ message, partition }) => void messages.push({ ...message, partition }),
    });
    await until(() => isEnough(messages));
    return messages;
  } finally {
    await consumer.disconnect();
  }
}

export async function readWholeTopic(kafka: Kafka, topic: string) {
  const ends = await withAdmin(kafka, (admin) => admin.fetchTopicOffsets(topic));
  const total = ends.reduce((sum, { high }) => sum + Number(high), 0);
  return readTopic(kafka, topic, ({ length }) => length >= total);
}

export async function send(kafka: Kafka, topic: string, messages: Message[]): Promise<void> {
  const producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
  await producer.connect();
  await producer.send({ topic, messages }).finally(() => producer.disconnect());
}

export function lagOf(kafka: Kafka, groupId: string, topic: string): Promise<number> {
  return withAdmin(kafka, async (admin) => {
    const ends = await admin.fetchTopicOffsets(topic);
    const [{ partitions }] = await admin.fetchOffsets({ groupId, topics: [topic] });
    const committed = (partition: number) => Number(partitions.find((each) => each.partition === partition)?.offset);
    return ends.reduce((sum, { partition, high }) => sum + Number(high) - Math.max(0, committed(partition)), 0);
  });
}

/** Waits until the group has this many members, each with partitions. */
export function untilGroupHas(kafka: Kafka, groupId: string, members: number) {
  return withAdmin(kafka, (admin) =>
    until(
      async () => (await admin.describeGroups([groupId])).groups[0],
      (group) => group.state === 'Stable' && group.members.length === members,
    ),
  );
}
