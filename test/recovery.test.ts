import { createErrorFromCode } from 'kafkajs/src/protocol/error.js';
import { expect, test } from 'vitest';
import { untilHalted } from '../cli/recovery/halts.js';
import { existingAmong } from '../streams/kafka/survey.js';

test('a topic that the ACLs hide is not taken for a lost one', async () => {
  const [unknownTopic, notAuthorized] = [3, 29];
  const admin = {
    listTopics: async () => ['there', 'foreign'],
    fetchTopicMetadata: ({ topics }) =>
      Promise.reject(createErrorFromCode(topics[0] === 'hidden' ? notAuthorized : unknownTopic)),
  };

  expect(await existingAmong(admin, ['there', 'gone'])).toEqual(new Set(['there']));
  await expect(existingAmong(admin, ['there', 'gone', 'hidden'])).rejects.toThrow('ACLs hide topic hidden');
});

test('the watch for a halt ends with the process, even while a server is silent', async () => {
  const stopping = new AbortController();
  const halt = untilHalted({ brokered: {}, db: { query: () => new Promise(() => {}) } }, null, stopping.signal);

  stopping.abort();

  expect(await halt).toBeUndefined();
});
