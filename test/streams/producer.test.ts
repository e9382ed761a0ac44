import { KafkaJSConnectionError } from 'kafkajs/src/errors.js';
import sendMessagesWith from 'kafkajs/src/producer/sendMessages.js';
import { createErrorFromCode } from 'kafkajs/src/protocol/error.js';
import retrierWith from 'kafkajs/src/retry/index.js';
import { expect, test } from 'vitest';
import { KafkaRefused, KafkaUnavailable } from '../../streams/kafka/errors.js';
import { Producer } from '../../streams/kafka/producer.js';
import { ensureTopics } from '../../streams/kafka/topic-admin.js';

const notLeader = 6;
const notAuthorized = 29;
const nothing = () => {};

/** kafkajs's own sending and retrying, over two brokers. The second hands its partition to the first when it is asked. */
function kafkaWhoseLeaderMoves(written: number[]) {
  const leaders = [0, 1];
  const brokers = leaders.map((nodeId) => ({
    nodeId,
    async produce({ topicData: [{ topic, partitions }] }) {
      if (nodeId === 1) {
        leaders[1] = 0;
        throw createErrorFromCode(notLeader);
      }
      written.push(...partitions.map(({ partition }) => Number(partition)));
      return { topics: [{ topicName: topic, partitions }] };
    },
  }));
  const inert = (methods = {}) => new Proxy(methods, { get: (own, name) => own[name] ?? nothing });
  const cluster = inert({
    isConnected: () => true,
    findTopicPartitionMetadata: () => leaders.map((leader, partitionId) => ({ partitionId, leader })),
    findLeaderForPartitions: () => (leaders[1] ? { 0: [0], 1: [1] } : { 0: [0, 1] }),
    findBroker: ({ nodeId }) => brokers[nodeId],
  });
  return {
    producer: ({ createPartitioner, retry }) => ({
      connect: nothing,
      sendBatch: sendMessagesWith({
        cluster,
        logger: inert(),
        eosManager: inert(),
        partitioner: createPartitioner(),
        retrier: retrierWith(retry),
      }),
    }),
  };
}

test('a send is no success if a retry has left out a partition whose leader moved', async () => {
  const written = [];
  const producer = new Producer(kafkaWhoseLeaderMoves(written), { retry: { retries: 3, initialRetryTime: 1 } });
  const messages = [...'abcdefgh'].map((key) => ({ key, value: key }));

  await expect(producer.send([{ topic: 'news', messages }])).rejects.toThrow('news-1 changed its leader');

  expect(written).toEqual([0]);
});

test("only Kafka's own errors are called a refusal or an outage", async () => {
  const afterFailing = (error: Error) =>
    ensureTopics({ admin: () => ({ connect: () => Promise.reject(error), disconnect: nothing }) }, [], {});
  const bug = new TypeError('A slip in the code.');

  await expect(afterFailing(bug)).rejects.toBe(bug);
  await expect(afterFailing(createErrorFromCode(notAuthorized))).rejects.toBeInstanceOf(KafkaRefused);
  await expect(afterFailing(new KafkaJSConnectionError('Closed'))).rejects.toBeInstanceOf(KafkaUnavailable);
});
