import { GroupCommit } from '../../store/batching.js';
import type { Store } from '../../store/store.js';
import { type Claim, renewLeases } from '../../store/tasks/claims.js';
import { type Outcome, type Result, recordResults } from '../../store/tasks/results.js';
import { type Loop, repeat, waitOutOutages } from '../service.js';
import type { TaskHandler } from './handler.types.js';
import { runHandler } from './run-handler.js';
import type { Slots } from './slots.js';

interface Run {
  abort: AbortController;
  /** Ends the attempt without waiting for the handler, which may ignore its signal. */
  end(outcome: Outcome): void;
}

/** Runs claimed tasks: keeps their leases alive, and stores their results in shared commits. */
export class Runner {
  readonly #store: Store;
  readonly #loop: Loop;
  readonly #slots: Slots;
  readonly #runs = new Map<Claim, Run>();
  readonly #results: GroupCommit<Result, void>;

  constructor(store: Store, loop: Loop, slots: Slots) {
    this.#store = store;
    this.#loop = loop;
    this.#slots = slots;
    this.#results = new GroupCommit(async (results) => {
      await waitOutOutages(loop, () => recordResults(store, results));
      return [];
    });
  }

  /** Never rejects, and need not be awaited: the slot that it holds says when it is done. */
  async run(claim: Claim, handler: TaskHandler): Promise<void> {
    const { caseId, taskId, taskType, attempt } = claim;
    const abort = new AbortController();
    this.#slots.hold(1);
    try {
      const outcome = await new Promise<Outcome>((end) => {
        this.#runs.set(claim, { abort, end });
        runHandler(handler, claim, abort.signal, this.#store.policy.limits).then(end);
      });
      // The error's text may hold case data or a secret. It goes to the task, which is behind sign-in.
      if (outcome.kind === 'failed') this.#loop.log.warn({ caseId, taskId, taskType, attempt }, 'A handler failed.');
      await this.#results.add({ caseId, taskId, attempt, outcome });
    } catch (err) {
      this.#loop.log.error(
        { caseId, taskId, err },
        'A result was not stored. The task runs again when its lease ends.',
      );
    } finally {
      this.#runs.delete(claim);
      this.#slots.release(1);
    }
  }

  /** Renews three times in each lease, so that one slow or skipped renewal costs nothing. */
  keepLeases(): Promise<void> {
    return repeat(this.#loop, this.#store.policy.workerLeaseMs / 3, async () => {
      const lost = this.#runs.size > 0 ? await renewLeases(this.#store, [...this.#runs.keys()]) : [];
      for (const claim of lost) this.#runs.get(claim)?.abort.abort(new Error('This attempt at the task has ended.'));
      return 'done';
    });
  }

  /** Gives the unfinished tasks back, so that another worker gets them without waiting for their leases to end. */
  returnAll(): void {
    for (const { abort, end } of this.#runs.values()) {
      end({ kind: 'returned' });
      abort.abort(new Error('The worker is shutting down.'));
    }
  }
}
