import type { Span } from '@opentelemetry/api';
import { idPattern } from '../ids.js';
import type { Outgoing } from '../outbox.js';
import { attributesOf, messagingSpan, type Subject } from './attributes.js';
import { areSpansRecorded, type SpanPlan, startSpan, traceparentOf } from './spans.js';
import type { Spanned } from './traceparent.js';

export type Waited = Subject & Spanned & Pick<SpanPlan, 'since' | 'link'>;

/**
 * A transaction serves many traces, one piece of work after another. This knows whose turn it is, so that each command,
 * task and record can take its own trace along. Its spans end with the commit, so what is rolled back leaves none.
 */
export class TransactionSpans {
  /** The span for which work is being done just now. */
  current: string | undefined;
  readonly #namespace: string;
  readonly #started: Span[] = [];

  constructor(namespace: string) {
    this.#namespace = namespace;
  }

  /** Does work for a span that began outside the transaction. If `work` is asynchronous, await it before the next. */
  under<Result>({ traceparent }: Spanned, work: () => Result): Result {
    if (!areSpansRecorded()) return work();
    const outer = this.current;
    const leave = (): void => {
      this.current = outer;
    };
    this.current = traceparent ?? undefined;
    let result: Result | undefined;
    try {
      result = work();
      return result instanceof Promise ? (result.finally(leave) as Result) : result;
    } finally {
      if (!(result instanceof Promise)) leave();
    }
  }

  /** Takes up, in a span of its own, work that has waited in a table. `link` is whatever has freed that work. */
  resume<Result>(name: string, waited: Waited, work: () => Result): Result {
    const traceparent = this.#start(() => ({
      name,
      parent: waited.traceparent,
      since: waited.since,
      link: waited.link,
      attributes: attributesOf({ ...waited, namespace: this.#namespace }),
    }));
    return this.under({ traceparent }, work);
  }

  /** Gives a record the span of its sending, if it belongs to a trace. */
  send(record: Outgoing): Outgoing {
    const { key, traceparent: parent } = record;
    if (!parent) return record;
    const subject = { namespace: this.#namespace, caseId: idPattern.test(key) ? key : undefined };
    return { ...record, traceparent: this.#start(() => ({ ...messagingSpan('send', record, subject), parent })) };
  }

  endAll(): void {
    for (const span of this.#started) span.end();
  }

  #start(plan: () => SpanPlan): string | undefined {
    const span = startSpan(plan);
    if (span) this.#started.push(span);
    return traceparentOf(span);
  }
}
