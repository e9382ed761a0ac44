import { expect, test } from 'vitest';
import { judgeLook } from '../../store/retention/sighting.js';

const last = { atMs: 0, ends: [100], read: [80], since: [100] };
const judge = (partition, before = last, more = {}) =>
  judgeLook(before ?? undefined, {
    atMs: 1,
    isRead: true,
    isAfterRecovery: false,
    partitions: partition ? [{ first: 0, end: 120, sinceLastLook: 100, sinceThisLook: 120, ...partition }] : [],
    ...more,
  });

test.each([
  ['is gone', undefined],
  ['is shorter', { end: 90, sinceLastLook: 90 }],
  ['was made anew, and has outgrown the old one', { end: 500, committed: 500, sinceLastLook: 0 }],
  ['has expired unread', { first: 90, committed: 80 }],
  ['has expired unread, and whose group has gone on behind the gap', { first: 90, committed: 120 }],
])('a topic that %s has lost records', (_, partition) => {
  expect(judge(partition)).toHaveProperty('loss');
});

test.each([
  ['reads on', { committed: 110 }, 110],
  ['is rewound', { committed: 0 }, 80],
  ['is forgotten by Kafka, like the records that it had read', { first: 80 }, 80],
  ['has an offset beyond the end', { committed: 999 }, 80],
])('a group that %s loses nothing, and has read no more than it was seen to', (_, partition, read) => {
  expect(judge(partition)).toMatchObject({ seen: { read: [read] } });
});

test('records that went before the first look are a loss, unless a recovery has made up for them', () => {
  expect(judge({ first: 50 }, null)).toHaveProperty('loss');
  expect(judge({ first: 50 }, null, { isAfterRecovery: true })).toMatchObject({ seen: { read: [50] } });
});

test('a topic that only others read is passed once Kafka has it', () => {
  expect(judge({ first: 110, sinceLastLook: 110 }, last, { isRead: false })).toMatchObject({ seen: { read: [120] } });
});
