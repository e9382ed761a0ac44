import type { Logger } from 'pino';
import { defaultPool, type Queue } from '../../schemas/topics.js';
import type { Store } from '../../store/store.js';
import type { Claim, TaskRef } from '../../store/tasks/claims.js';
import type { Shortcuts } from '../../store/tasks/shortcuts.js';
import { type Consumer, consumeBatch } from '../consume.js';
import type { Feed, OpenFeed } from '../feed.js';
import { loopStopper, type Service } from '../service.js';
import { Capacity, type Served } from './capacity.js';
import { Claimer, workerName } from './claimer.js';
import { Runner } from './runner.js';

export interface WorkerOptions {
  served: ReadonlyMap<string, Served>;
  pools: ReadonlyMap<string, Queue<'task'>>;
  /** The pools whose set-aside tasks it takes: those that it reads, and where its types were before a binding changed. */
  sweeps: string[];
  /** How many tasks this process runs at once, over all its pools. */
  concurrency: number;
  /** For how long one slot goes on with the next tasks of its case. Without it, every task and result takes its topic. */
  shortcutMs?: number;
  /** How long running handlers get to finish at shutdown. */
  drainMs: number;
}

const returnWithinMs = 5000;

/**
 * The `worker` role. It claims only as many tasks as it has room for, and never waits for a handler while it reads:
 * so the group's lag is the true backlog, and a slow handler causes no rebalance.
 */
export function startWorker(store: Store, openFeed: OpenFeed, log: Logger, options: WorkerOptions): Service {
  const { pools, served, concurrency, drainMs, sweeps, shortcutMs = 0 } = options;
  const claiming = loopStopper();
  const running = loopStopper();
  const loop = { log, signal: claiming.signal };
  const capacity = new Capacity(concurrency, served);
  const { all, bulk } = capacity;
  const runner = new Runner(store, { log, signal: running.signal }, capacity, served, offerShortcuts);
  const claimer = new Claimer(store, capacity, new Set(served.keys()), (claim) => void runner.run(claim));
  const consumer: Consumer<TaskRef> = {
    decode: ({ value }) => store.codec.decode('task', value),
    subjectOf: (ref) => ({ ...ref, namespace: store.db.namespace }),
    handle: (refs) => claimer.claim(refs),
  };

  function offerShortcuts(first: Claim): Shortcuts | undefined {
    if (shortcutMs === 0) return undefined;
    // Then the case goes to the back of its lane, so that none can keep a slot from the others.
    const until = performance.now() + shortcutMs;
    return {
      worker: workerName,
      hasHandler: (taskType) => served.has(taskType),
      wants: ({ lane, spec: { pool = defaultPool, taskType } }) =>
        performance.now() < until &&
        !loop.signal.aborted &&
        lane === first.lane &&
        pools.has(pool) &&
        served.has(taskType) &&
        // A type with a limit has a queue of its own, which must not be jumped.
        !capacity.byType.has(taskType),
    };
  }

  async function consume(feed: Feed): Promise<void> {
    while (true) {
      if (bulk.free > 0) await feed.waitForDeliveries(loop.signal);
      else await feed.waitForDeliveries(bulk.signalOfRoom(loop.signal), 'normal');
      await all.waitForOne(loop.signal);
      if (loop.signal.aborted) return;
      const deliveries = feed.take(all.free, bulk.free);
      if (deliveries.length === 0) continue;
      await capacity.holding(deliveries, () => consumeBatch(loop, feed, deliveries, consumer));
    }
  }

  const feeds = [...pools.values()].map(openFeed);
  const intake = Promise.all([...feeds.map(consume), claimer.sweep(loop, sweeps)]);
  const leases = runner.keepLeases();

  async function drain(): Promise<void> {
    await all.waitForAll(AbortSignal.timeout(drainMs));
    runner.returnAll();
    await all.waitForAll(AbortSignal.timeout(returnWithinMs));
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
