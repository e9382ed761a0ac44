import type { Lane } from '../schemas/records.generated.js';
import { Refusal } from './refusal.js';
import type { Request } from './requests.js';
import type { Store } from './store.js';
import { inBacklog } from './tasks/conditions.js';

const freshForMs = 1000;

/** Turns new cases away while the pipeline is too far behind. Work on the cases that exist is never refused. */
export class Overload {
  readonly #store: Store;
  #counting: Promise<Record<Lane, number>> | undefined;
  #countedAt = Number.NEGATIVE_INFINITY;

  constructor(store: Store) {
    this.#store = store;
  }

  /** The refusal takes the place of the request's work, so a repeat of a start that succeeded still gets its reply. */
  async guard<Reply>(lane: Lane, start: Request<Reply>): Promise<Request<Reply>> {
    if (!(await this.isFull(lane))) return start;
    const refusal = new Refusal(
      'OVERLOADED',
      `${this.#store.policy.limits.backlog} or more tasks and results wait ahead of a new case in the ${lane} lane.`,
      'Try again later. An operator can add workers or processors, or raise CASELINE_MAX_BACKLOG.',
    );
    return { perform: () => Promise.reject(refusal) };
  }

  async isFull(lane: Lane): Promise<boolean> {
    if (!this.#counting || performance.now() > this.#countedAt + freshForMs) {
      this.#countedAt = performance.now();
      this.#counting = this.#count();
    }
    const { normal, bulk } = await this.#counting;
    // Bulk work waits for both lanes, but its own backlog is no reason to refuse a normal start.
    return normal + (lane === 'bulk' ? bulk : 0) >= this.#store.policy.limits.backlog;
  }

  /** From the tables, not from Kafka's lag, which says nothing while the relay is down. Counting stops at the limit. */
  async #count(): Promise<Record<Lane, number>> {
    const waiting = (lane: Lane) => `(select count(*)::int from (
      select from caseline.tasks
      where lane = '${lane}' and (${inBacklog})
      limit $1) as waiting) as ${lane}`;
    const { db, policy } = this.#store;
    const [counts] = await db.query(`select ${waiting('normal')}, ${waiting('bulk')}`, [policy.limits.backlog]);
    return counts as Record<Lane, number>;
  }
}
