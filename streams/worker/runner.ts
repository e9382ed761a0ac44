import { givenTo } from '../../engine/handler-result.js';
import type { Call, TaskResult } from '../../engine/index.js';
import { GroupCommit } from '../../store/commits/group-commit.js';
import type { Store } from '../../store/store.js';
import type { Claim } from '../../store/tasks/claims.js';
import { renewLeases } from '../../store/tasks/leases.js';
import { type Failed, hasCallbacks, type Outcome } from '../../store/tasks/outcomes.js';
import { type Recorded, type Result, recordResults } from '../../store/tasks/results.js';
import type { Shortcuts } from '../../store/tasks/shortcuts.js';
import { attributesOf } from '../../store/telemetry/attributes.js';
import { endSpan, startSpan, traceparentOf, withActive } from '../../store/telemetry/spans.js';
import { type Spanned, traceIdOf } from '../../store/telemetry/traceparent.js';
import { type Loop, repeat, waitOutOutages } from '../service.js';
import type { Capacity, Served } from './capacity.js';
import { handlerLogger } from './handler-logger.js';
import { runInline } from './run-inline.js';

/** Its `traceparent` is that of its latest handler, from which its result follows. */
interface Run extends Spanned {
  abort: AbortController;
  /** Ends the attempt without waiting for the handler, which may ignore its signal. */
  end(outcome: Outcome): void;
}

/** Called when a slot gets a task from its topic. Returns what it offers with each result from then on. */
export type OfferShortcuts = (first: Claim) => Shortcuts | undefined;

/** Runs claimed tasks: keeps their leases alive, and stores their results in shared commits. */
export class Runner {
  readonly #store: Store;
  readonly #loop: Loop;
  readonly #capacity: Capacity;
  readonly #served: ReadonlyMap<string, Served>;
  readonly #offerShortcuts: OfferShortcuts;
  readonly #runs = new Map<Claim, Run>();
  /** Apart, so that a slow callback holds up no plain result. */
  readonly #results: Record<'plain' | 'withCallbacks', GroupCommit<Result, Recorded>>;
  #isReturning = false;

  constructor(
    store: Store,
    loop: Loop,
    capacity: Capacity,
    served: ReadonlyMap<string, Served>,
    offerShortcuts: OfferShortcuts,
  ) {
    this.#store = store;
    this.#loop = loop;
    this.#capacity = capacity;
    this.#served = served;
    this.#offerShortcuts = offerShortcuts;
    const queue = () =>
      new GroupCommit((results: Result[]) => waitOutOutages(loop, () => recordResults(store, results)));
    this.#results = { plain: queue(), withCallbacks: queue() };
  }

  /** Never rejects, and need not be awaited: the slot that it holds says when it is done. */
  run(first: Claim): Promise<void> {
    const shortcuts = this.#offerShortcuts(first);
    return this.#capacity.holding([first], async () => {
      for (let claim: Claim | undefined = first; claim; ) claim = await this.#runOne(claim, shortcuts);
    });
  }

  /** Returns the case's next task, if it got that with its result. */
  async #runOne(claim: Claim, shortcuts?: Shortcuts): Promise<Claim | undefined> {
    const { caseId, taskId, taskType } = claim;
    try {
      return await this.#report(
        claim,
        this.#isReturning ? { kind: 'returned' } : await this.#attempt(claim),
        shortcuts,
      );
    } catch (err) {
      this.#loop.log.error(
        { caseId, taskId, taskType, traceId: traceIdOf(claim), err },
        'A result was not stored. The task runs again when its lease ends.',
      );
    } finally {
      this.#runs.delete(claim);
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
    this.#isReturning = true;
    for (const { abort, end } of this.#runs.values()) {
      end({ kind: 'returned' });
      abort.abort(new Error('The worker is shutting down.'));
    }
  }

  #attempt(claim: Claim): Promise<Outcome> {
    const { taskId, work } = claim;
    const abort = new AbortController();
    const perform = (call: Call, key: string): Promise<Outcome<TaskResult>> => {
      const start = () => this.#call(claim, call, key, abort.signal);
      return this.#capacity.byType.get(call.spec.taskType)?.use(abort.signal, start) ?? start();
    };
    return new Promise((end, fail) => {
      this.#runs.set(claim, { abort, end, traceparent: claim.traceparent });
      ('call' in work ? perform(work.call, taskId) : runInline(taskId, work, perform)).then(end, fail);
    });
  }

  async #call(claim: Claim, call: Call, key: string, signal: AbortSignal): Promise<Outcome<TaskResult>> {
    const { caseId, caseType, businessKey, taskId, attempt } = claim;
    const { taskType } = call.spec;
    const served = this.#served.get(taskType);
    if (signal.aborted) return { kind: 'returned' };
    if (!served) return noHandler(taskType);
    const { namespace } = this.#store.db;
    const given = givenTo(call);
    const ids = { caseId, caseType, elementId: given.elementId, taskId, taskType, attempt };
    const span = startSpan(() => ({
      name: `handle ${taskType}`,
      parent: claim.traceparent,
      attributes: attributesOf({ namespace, ...ids }),
    }));
    const traceparent = traceparentOf(span) ?? null;
    const run = this.#runs.get(claim);
    if (run) run.traceparent = traceparent;
    const logger = handlerLogger(this.#loop.log, () => ({ ...ids, traceId: traceIdOf({ traceparent }) }));
    const about = { tenant: namespace, caseId, caseType, businessKey, key, attempt };
    const outcome = await withActive(span, () =>
      served.perform({ ...given, ...about, signal, logger, traceparent }, call.spec),
    );
    endSpan(span, outcome.kind === 'failed' ? outcome.failure.code : undefined);
    return outcome;
  }

  async #report(claim: Claim, outcome: Outcome, shortcuts?: Shortcuts): Promise<Claim | undefined> {
    const { caseId, taskId, attempt } = claim;
    const traceparent = this.#runs.get(claim)?.traceparent;
    const queue = this.#results[hasCallbacks(outcome) ? 'withCallbacks' : 'plain'];
    for (;;) {
      const recorded = await queue.add({ caseId, taskId, attempt, outcome, traceparent, shortcuts });
      if (recorded !== 'postponed') return recorded.next;
    }
  }
}

/** Only a later task of an inline stretch can meet this: the first one is not claimed without a handler. */
const noHandler = (taskType: string): Failed => ({
  kind: 'failed',
  permanent: true,
  failure: {
    code: 'NO_HANDLER',
    message: `The worker that ran this stretch has no handler for the inline task "${taskType}".`,
    fix: 'Add it to "tasks" in caseline.config.ts, restart the workers, and retry the incident.',
  },
});
