// What takes a large or broken site to bring about. test/stack/monitoring.test.ts breaks real things.
import { expect, test, vi } from 'vitest';
import { findingsOf } from '../../cli/health/findings.js';
import { sharedLook } from '../../cli/health/looks.js';
import { gate, until } from '../support/until.js';

const database = (relay = {}, retention = {}) => ({
  relay: { name: 'debezium', slot: { state: 'streaming', retainedBytes: 0 }, ...relay },
  recovery: { findings: [] },
  retention: { losses: [], unread: [], hasPruner: true, ...retention },
});
const lagging = (lane: string, lag: number) => ({
  topics: [],
  groups: [{ group: 'acme.lists', members: 1, lanes: [{ lane, topic: 'acme.case-events', lag }] }],
});
const topic = (name: string, state: string, more = {}) => ({ topics: [{ name, state, ...more }], groups: [] });
const standingStill = { connect: { phase: 'held' }, kafka: { topics: [], groups: [{ members: 0 }] } };

test.each([
  ['', { database: database(), server: { slotLimitBytes: 1, clockSkewSeconds: 1 } }],
  ['SLOT_LOST', { database: database({ slot: { state: 'lost' }, trouble: 'Lost.' }) }],
  ['SLOT_RETAINS_WAL', { database: database({ slot: { state: 'streaming', retainedBytes: 2 ** 31 } }) }],
  ['SLOT_LEFT_OVER', { database: database({ name: 'poller' }) }],
  ['SLOT_UNLIMITED', { database: database(), server: { clockSkewSeconds: 0 } }],
  ['RECORDS_LOST', { database: database({}, { losses: [{ topic: 'acme.commands', cause: 'It was made anew.' }] }) }],
  ['PRUNING_HELD', { database: database({}, { unread: [{ since: new Date(0) }] }) }],
  ['CONNECTOR_BROKEN', { connect: { phase: 'failed', reason: 'its task is FAILED' } }],
  ['UNDER_REPLICATED', { kafka: topic('acme.commands', 'present', { underReplicatedPartitions: 1 }) }],
  ['UPSTREAM_TOPIC_MISSING', { queues: topic('orders', 'missing') }],
  ['TOPIC_FORBIDDEN', { queues: topic('orders', 'forbidden') }],
  ['LAG_HIGH', { queues: lagging('normal', 10_000) }],
  ['', { queues: lagging('bulk', 1_000_000) }],
  ['SCHEMAS_LOST', { registry: { unregistered: ['acme.tasks.backend'] } }],
  ['LISTS_NOT_SET_UP', { lists: { missingSetup: 'its tables are missing' } }],
  ['CONNECTOR_HELD,NO_PROCESSOR', { ...standingStill, database: database() }],
  [
    'TOPICS_LOST',
    { ...standingStill, database: { ...database(), recovery: { findings: [{ kind: 'topics' }], isHalted: true } } },
  ],
  ['DATABASE_RESTORED', { damage: [{ kind: 'restore', detail: 'It has gone back.' }] }],
  ['CLOCK_SKEW', { server: { clockSkewSeconds: -3 } }],
  ['LONG_TRANSACTION', { server: { clockSkewSeconds: 0, oldestTransaction: { pid: 7, ageSeconds: 601 } } }],
])('finds "%s"', (code, seen) => {
  const sights = Object.fromEntries(Object.entries(seen).map(([name, facts]) => [name, { facts }]));

  expect(`${findingsOf('acme', sights).map((finding) => finding.code)}`).toBe(code);
});

test('a summary leaves out the tenant, and keeps a word that is spelled like it', () => {
  const own = { absence: 'NOT_STARTED', isProcessor: false, unread: ['Group started.lists is not being read.'] };

  expect(findingsOf('started', {}, own).map(({ summary }) => summary)).toEqual([
    'The namespace has not started.',
    'Group lists is not being read.',
  ]);
});

test('a server that hangs is asked once, everybody is told, and it is asked again after it has answered', async () => {
  const { open, opened } = gate();
  const ask = vi.fn(() => opened.then(() => 'well'));
  const look = sharedLook(10, ask);

  const sights = [...(await Promise.all([look(), look()])), await look()];
  expect(sights.map(({ failure }) => failure.message)).toEqual(Array(3).fill('No answer within 0.01 s.'));
  expect(ask).toHaveBeenCalledTimes(1);

  open();
  await until(look, ({ facts }) => facts === 'well');
});
