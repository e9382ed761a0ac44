import type { InlineCall, TaskResult } from '../contract.js';

/** Thrown to stop a move that has reached a handler. It is no error, and a stack trace would only cost time. */
export class AnswerNeeded {
  constructor(
    readonly call: InlineCall,
    readonly name: string | null,
  ) {}
}

/**
 * The results of the handlers that the current move has called. A move that needs one more is undone, and made again
 * once that is known. So a listener or a task can call a handler as if it were a function.
 */
export class Answers {
  #known: TaskResult[] = [];
  #taken = 0;
  /** How often each handler was called in this stretch. */
  #visits: Map<string, number> | undefined;

  beginStretch(): void {
    this.#visits = undefined;
    this.beginMove();
  }

  /** The id for the next call of this handler. Ask once for each call. */
  nextCallId(handlerId: string): string {
    this.#visits ??= new Map();
    const visit = (this.#visits.get(handlerId) ?? 0) + 1;
    this.#visits.set(handlerId, visit);
    return visit === 1 ? handlerId : `${handlerId} ${visit}`;
  }

  beginMove(): void {
    if (this.#known.length > 0) this.#known = [];
    this.#taken = 0;
  }

  /** The move is about to be made again. */
  add(result: TaskResult): void {
    this.#known.push(result);
    this.#taken = 0;
  }

  take(): TaskResult | undefined {
    return this.#known[this.#taken++];
  }
}
