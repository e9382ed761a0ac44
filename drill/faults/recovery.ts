import { randomUUID } from 'node:crypto';
import kafkajs, { type PartitionerArgs } from 'kafkajs';
import type { Users } from './users.js';
import { waitFor, waitUntil } from './wait.js';
import type { World } from './world.js';

const partitioner = kafkajs.Partitioners.DefaultPartitioner();

/** Where Debezium and the poller put a record with this key. */
export function partitionOf(key: string, partitions: number): number {
  const partitionMetadata = Array.from({ length: partitions }, (_, partitionId) => ({ partitionId }));
  return partitioner({ topic: '', partitionMetadata, message: { key, value: null } } as PartitionerArgs);
}

/**
 * Resolves when work flows on every partition, and nothing that was in hand at `since` is left undone.
 * That includes what the victim held, without the need to ask which that was.
 */
export async function untilRecovered(world: World, users: Users, since: Date, signal: AbortSignal): Promise<void> {
  const [keys] = await waitFor('answers', Promise.all([sendProbes(world, users), users.answered()]));
  await waitUntil('a new case to pass through every partition', signal, () => areListedAsCompleted(world, keys));
  await waitUntil('the work that was in hand', signal, async () => !(await hasWorkFrom(world, since)));
}

/** Starts a case on each partition of the inbound topic, and others until each partition of the rest has one. */
async function sendProbes({ partitions }: World, users: Users): Promise<string[]> {
  const newKey = () => `probe-${randomUUID()}`;
  const inbound = new Map<number, string>();
  for (let key = newKey(); inbound.size < partitions; key = newKey()) inbound.set(partitionOf(key, partitions), key);

  const overHttp = new Map<number, string>();
  async function startOne(key: string): Promise<void> {
    overHttp.set(partitionOf((await users.start('plain', key)).id, partitions), key);
  }
  async function coverPartitions(): Promise<void> {
    while (overHttp.size < partitions) await Promise.all(Array.from({ length: 3 * partitions }, newKey).map(startOne));
  }
  await Promise.all([coverPartitions(), ...[...inbound.values()].map((key) => users.startOverKafka('plain', key))]);
  return [...inbound.values(), ...overHttp.values()];
}

/** To get there a case needs the relay, a worker, a processor and the projector. */
async function areListedAsCompleted({ store: { db, lists } }: World, keys: string[]): Promise<boolean> {
  const completed = await db.query<{ id: string; sequence: number }>(
    `select id, sequence from caseline.cases where business_key = any($1) and status = 'completed'`,
    [keys],
  );
  if (completed.length < keys.length) return false;
  const listed = await lists.query(
    `select from caseline.listed_cases join unnest($1::uuid[], $2::int[]) as wanted (id, sequence) using (id, sequence)`,
    [completed.map(({ id }) => id), completed.map(({ sequence }) => sequence)],
  );
  return listed.length === completed.length;
}

/** A task that was made by then and whose result has not been applied, or a timer that was due. */
async function hasWorkFrom({ store: { db } }: World, since: Date): Promise<boolean> {
  const left = await db.query(
    // Each branch follows a partial index.
    `select from caseline.tasks where created_at <= $1
       and (status in ('throttled', 'completing') or status = 'open' and spec ->> 'kind' = 'automatic')
     union all select from caseline.tasks where created_at <= $1 and wake_at is not null and spec ->> 'kind' = 'automatic'
     union all select from caseline.timers where due_at <= $1
     limit 1`,
    [since],
  );
  return left.length > 0;
}
