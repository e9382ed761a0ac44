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
