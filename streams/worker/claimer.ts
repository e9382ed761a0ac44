import { hostname } from 'node:os';
import { isolateFaults } from '../../store/commits/isolate-faults.js';
import type { Store } from '../../store/store.js';
import { type Bid, type Claim, claimTasks, type TaskRef } from '../../store/tasks/claims.js';
import { findSetAside } from '../../store/tasks/set-aside.js';
import { type Loop, pause, repeat } from '../service.js';
import type { Capacity } from './capacity.js';

const [idleSweepMs, busySweepMs] = [2000, 50];
export const workerName = `${hostname()}:${process.pid}`;

/**
 * Claims the tasks that this process has a handler and room for. The others are set aside in the database, so that one
 * slow or unknown type never holds up its partition, and are fetched from there when there is room.
 */
export class Claimer {
  readonly #store: Store;
  readonly #capacity: Capacity;
  readonly #taskTypes: ReadonlySet<string>;
  readonly #run: (claim: Claim) => void;
  /** Types of which some tasks are set aside. New ones join those, and do not overtake them. */
  readonly #throttled = new Set<string>();

  constructor(store: Store, capacity: Capacity, taskTypes: ReadonlySet<string>, run: (claim: Claim) => void) {
    this.#store = store;
    this.#capacity = capacity;
    this.#taskTypes = taskTypes;
    this.#run = run;
  }

  async claim(refs: TaskRef[], behind: ReadonlySet<string> = this.#throttled): Promise<void> {
    const { byType, typeFreed } = this.#capacity;
    const bids = refs.map((ref): Bid => {
      const slots = byType.get(ref.taskType);
      if (!this.#taskTypes.has(ref.taskType)) return { ...ref, setAside: 'unserved' };
      if (slots?.free === 0 || behind.has(ref.taskType)) return { ...ref, setAside: 'throttled' };
      slots?.hold(1);
      return ref;
    });
    let claims: Claim[];
    try {
      claims = await claimTasks(this.#store, workerName, bids);
    } finally {
      for (const { taskType, setAside } of bids) if (!setAside) byType.get(taskType)?.release(1);
    }
    for (const claim of claims) this.#run(claim);
    for (const { taskType, setAside } of bids) {
      if (setAside !== 'throttled') continue;
      this.#throttled.add(taskType);
      typeFreed.notify();
    }
  }

  sweep(loop: Loop, pools: string[]): Promise<void> {
    async function skip({ caseId, taskId, taskType }: TaskRef, err: Error): Promise<void> {
      loop.log.error({ caseId, taskId, taskType, err }, 'A task that was set aside could not be claimed.');
      await pause(busySweepMs, loop.signal);
    }
    return repeat(loop, 0, async () => {
      const { all, bulk, typeFreed } = this.#capacity;
      const found = await this.#find(pools);
      const inLane = (lane: string) => found.filter((task) => task.lane === lane);
      const fitting = [...inLane('normal'), ...inLane('bulk').slice(0, bulk.free)].slice(0, all.free);
      if (fitting.length > 0 && !loop.signal.aborted) {
        await this.#capacity.holding(fitting, () =>
          isolateFaults(fitting, (part) => this.claim(part, new Set()), skip),
        );
      } else await typeFreed.wait(loop.signal, found.length + this.#throttled.size > 0 ? busySweepMs : idleSweepMs);
      return 'more';
    });
  }

  async #find(pools: string[]): ReturnType<typeof findSetAside> {
    const { all, byType } = this.#capacity;
    const room = new Map<string, number>();
    for (const taskType of this.#taskTypes) {
      // At least one, so that a full process still learns that tasks wait for it.
      const free = byType.get(taskType)?.free ?? Math.max(1, all.free);
      if (free > 0) room.set(taskType, free);
    }
    const found = room.size > 0 ? await findSetAside(this.#store, pools, room) : [];
    for (const taskType of room.keys()) {
      if (!found.some((task) => task.taskType === taskType)) this.#throttled.delete(taskType);
    }
    return found;
  }
}
