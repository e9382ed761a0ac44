import type { AutomaticSpec, TaskResult } from '../../engine/index.js';
import type { Lane } from '../../schemas/records.generated.js';
import type { Outcome } from '../../store/tasks/outcomes.js';
import { Wakeup } from '../wakeup.js';
import type { Task } from './handler.types.js';
import { Slots } from './slots.js';

/** How a process does the tasks of one type. */
export interface Served {
  /** Never throws: whatever happens is an outcome. */
  perform(task: Omit<Task, 'credentials' | 'log'>, spec: AutomaticSpec): Promise<Outcome<TaskResult>>;
  concurrency?: number;
}

/** The rest stays free, so that a normal task never waits for a slow bulk handler to end. */
const bulkShare = 0.8;

/** What one worker process may run at once: in all, in the bulk lane, and of each task type that has a limit. */
export class Capacity {
  readonly all: Slots;
  readonly bulk: Slots;
  readonly byType = new Map<string, Slots>();
  readonly typeFreed = new Wakeup();

  constructor(concurrency: number, served: ReadonlyMap<string, Served>) {
    this.all = new Slots(concurrency);
    this.bulk = new Slots(Math.max(1, Math.floor(concurrency * bulkShare)));
    for (const [taskType, { concurrency: limit }] of served) {
      if (limit) this.byType.set(taskType, new Slots(limit, () => this.typeFreed.notify()));
    }
  }

  /** Holds a slot for each of these while `work` runs: from before a claim, so that no other pool claims for it too. */
  async holding<Result>(tasks: { lane: Lane }[], work: () => Promise<Result>): Promise<Result> {
    const inBulk = tasks.filter(({ lane }) => lane === 'bulk').length;
    this.all.hold(tasks.length);
    this.bulk.hold(inBulk);
    try {
      return await work();
    } finally {
      this.bulk.release(inBulk);
      this.all.release(tasks.length);
    }
  }
}
