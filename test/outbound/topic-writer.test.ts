import { createErrorFromCode } from 'kafkajs/src/protocol/error.js';
import { expect, test } from 'vitest';
import { TopicWriter } from '../../streams/kafka/topic-writer.js';
import { failureToWrite } from '../../streams/outbound/send-failure.js';

const topicAuthorizationFailed = 29;

function writerOver(send) {
  const nothing = async () => {};
  const writer = new TopicWriter({ producer: () => ({ connect: nothing, disconnect: nothing, send }) }, 'news');
  return (sizes: number[]) =>
    Promise.all(sizes.map((size) => writer.write({ key: null, headers: {}, value: Buffer.alloc(size) })));
}

test('records that are ready together share requests that a broker takes', async () => {
  const requests = [];
  const write = writerOver(async ({ messages }) => requests.push(messages.map(({ value }) => value.length)));

  await write([1, 2, 300_000, 300_000, 900_000, 3]);

  expect(requests).toEqual([[1, 2, 300_000], [300_000], [900_000], [3]]);
});

test('a forbidden topic fails its records in one request, and they may be retried', async () => {
  let requests = 0;
  const write = writerOver(async () => {
    if (++requests === 1) throw createErrorFromCode(topicAuthorizationFailed);
  });

  const faults = await write([1, 2]);

  expect(faults.map((fault) => failureToWrite('news', fault))).toMatchObject(
    Array(2).fill({ failure: { code: 'TOPIC_FORBIDDEN' }, permanent: false }),
  );
  expect(await write([1, 2])).toEqual([undefined, undefined]);
});
