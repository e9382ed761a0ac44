import { createErrorFromCode } from 'kafkajs/src/protocol/error.js';
import { expect, test } from 'vitest';
import { TopicWriter } from '../../streams/kafka/topic-writer.js';
import { failureToWrite } from '../../streams/outbound/send-failure.js';

const [messageTooLarge, topicAuthorizationFailed] = [10, 29];

function writerOver(send) {
  const nothing = async () => {};
  const sendBatch = ({ topicMessages: [request] }) => send(request).then(() => []);
  const writer = new TopicWriter({ producer: () => ({ connect: nothing, disconnect: nothing, sendBatch }) }, 'news');
  return (sizes: number[], { signal } = new AbortController()) =>
    Promise.all(sizes.map((size) => writer.write({ key: null, headers: {}, value: Buffer.alloc(size) }, signal)));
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

test("requests shrink to a topic's own limit, since a refused one is repeated to the partitions that took it", async () => {
  let refusals = 0;
  const write = writerOver(async ({ messages }) => {
    if (messages.reduce((sum, { value }) => sum + value.length, 0) <= 100_000) return;
    refusals++;
    throw createErrorFromCode(messageTooLarge);
  });
  await write(Array(40).fill(20_000));
  refusals = 0;

  expect(await write(Array(40).fill(20_000))).toEqual(Array(40).fill(undefined));
  expect(refusals).toBe(0);
});

test('a record whose attempt has ended while it queued is not sent', async () => {
  const [requests, attempt] = [[], new AbortController()];
  const write = writerOver(async ({ messages }) => {
    requests.push(messages.map(({ value }) => value.length));
    attempt.abort();
  });

  const [, [fault]] = await Promise.all([write([900_000]), write([1], attempt), write([2])]);

  expect(requests).toEqual([[900_000], [2]]);
  expect(fault).toMatchObject({ kind: 'unavailable' });
});
