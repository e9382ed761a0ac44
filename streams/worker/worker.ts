import { setMaxListeners } from 'node:events';
import { hostname } from 'node:os';
import type { Logger } from 'pino';
import type { Queue } from '../../schemas/topics.js';
import type { Store } from '../../store/store.js';
import { type Claimant, claimTasks, findUnserved, type TaskRef } from '../../store/tasks/claims.js';
import { type Consumer, consumeBatch } from '../consume.js';
import type { Feed, OpenFeed } from '../feed.js';
import { repeat, type Service } from '../service.js';
import type { TaskHandler } from './handler.types.js';
import { Runner } from './runner.js';
import { Slots } from './slots.js';

export interface WorkerOptions {
  pools: ReadonlyMap<string, Queue<'task'>>;
  handlers: ReadonlyMap<string, TaskHandler>;
  /** How many tasks this process runs at once, over all its pools. */
  concurrency: number;
  /** How long running handlers get to finish at shutdown. */
  drainMs: number;
}

const unservedSweepMs = 2000;
const returnWithinMs = 5000;

/**
 * The `worker` role. It claims only as many tasks as it has room for, and never waits for a handler while it reads:
 * so the group's lag is the true backlog, and a slow handler causes no rebalance.
 */
export function startWorker(store: Store, openFeed: OpenFeed, log: Logger, options: WorkerOptions): Service {
  const { pools, handlers, concurrency, drainMs } = options;
  const claiming = new AbortController();
  const running = new AbortController();
  setMaxListeners(0, claiming.signal);
  const loop = { log, signal: claiming.signal };
  const slots = new Slots(concurrency);
  const runner = new Runner(store, { log, signal: running.signal }, slots);
  const claimant: Claimant = { name: `${hostname()}:${process.pid}`, serves: (taskType) => handlers.has(taskType) };

  async function claimAndRun(refs: TaskRef[]): Promise<void> {
    for (const claim of await claimTasks(store, claimant, refs)) {
      void runner.run(claim, handlers.get(claim.taskType) as TaskHandler);
    }
  }

  async function consume(feed: Feed): Promise<void> {
    const consumer: Consumer<TaskRef> = { decode: (value) => store.codec.decode('task', value), handle: claimAndRun };
    while (true) {
      await feed.waitForDeliveries(loop.signal);
      await slots.waitForOne(loop.signal);
      if (loop.signal.aborted) return;
      const deliveries = feed.take(slots.free);
      await slots.reserve(deliveries.length, () => consumeBatch(store, loop, feed, deliveries, consumer));
    }
  }

  async function sweepUnserved(): Promise<'more' | 'done'> {
    const found = await findUnserved(store, [...pools.keys()], [...handlers.keys()], concurrency);
    if (found.length === 0) return 'done';
    await slots.waitForOne(loop.signal);
    const refs = loop.signal.aborted ? [] : found.slice(0, Math.max(0, slots.free));
    await slots.reserve(refs.length, () => claimAndRun(refs));
    return 'more';
  }

  const feeds = [...pools.values()].map(openFeed);
  const intake = Promise.all([...feeds.map(consume), repeat(loop, unservedSweepMs, sweepUnserved)]);
  const leases = runner.keepLeases();

  async function drain(): Promise<void> {
    await slots.waitForAll(AbortSignal.timeout(drainMs));
    runner.returnAll();
    await slots.waitForAll(AbortSignal.timeout(returnWithinMs));
    running.abort();
    await leases;
  }

  return {
    notReady: () => feeds.map((feed) => feed.notReady()).find(Boolean),
    async stop() {
      claiming.abort();
      await intake;
      // Leaving the groups first lets other workers take the partitions while this one drains.
      await Promise.all([...feeds.map((feed) => feed.close()), drain()]);
    },
  };
}
