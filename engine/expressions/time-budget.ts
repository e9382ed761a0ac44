import { type Context, createContext, Script } from 'node:vm';
import { ExpressionError } from './expression.js';

export const EXPRESSION_LIMIT_MS = 1000;

// Not a sandbox: the work runs in our own realm. A script's timeout is just the only way to interrupt synchronous code.
const callWork = new Script('work()');
let context: Context | undefined;

/** The watchdog stops work at any instruction. It waits this long, so that what began after a `check` can finish. */
const GRACE_MS = 20;
/** Quicker work goes on when the time is up, so that one runaway does not fail all that follows it. */
const NOTICEABLE_MS = 0.2;

/** Time for work that could run away. One budget serves a whole step or file, so repetition cannot multiply it. */
export class TimeBudget {
  #leftMs: number;
  /** Only while work runs. */
  #deadline: number | undefined;

  constructor(readonly limitMs: number) {
    this.#leftMs = limitMs;
  }

  /** Each outermost call starts a watchdog thread, which costs far more than a simple expression does. */
  spend<Result>(work: () => Result): Result {
    this.check();
    if (this.#deadline !== undefined) return work();
    context ??= createContext();
    context.work = () => this.#timed(work);
    try {
      return callWork.runInContext(context, { timeout: Math.ceil(this.#leftMs) + GRACE_MS });
    } catch (error) {
      if (Object(error).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      this.#leftMs = 0;
      throw this.#exhausted();
    } finally {
      this.#deadline = undefined;
      context.work = undefined;
    }
  }

  /** For work that is sure to end, but is slow on a large value. It starts no watchdog. */
  meter<Result>(work: () => Result): Result {
    if (this.#deadline !== undefined) return work();
    const [leftMs, startedAt] = [this.#leftMs, performance.now()];
    const result = work();
    const tookMs = performance.now() - startedAt;
    this.#leftMs = leftMs - tookMs;
    if (tookMs > NOTICEABLE_MS) this.check();
    return result;
  }

  /** Throws if the time is up. Call it before something that must not be stopped halfway. */
  check(): void {
    const leftMs = this.#deadline === undefined ? this.#leftMs : this.#deadline - performance.now();
    if (leftMs <= 0) throw this.#exhausted();
  }

  #timed<Result>(work: () => Result): Result {
    const deadline = performance.now() + this.#leftMs;
    this.#deadline = deadline;
    try {
      return work();
    } finally {
      this.#leftMs = deadline - performance.now();
    }
  }

  #exhausted(): ExpressionError {
    return new ExpressionError(
      `it was stopped at the time limit of ${this.limitMs} ms, which all the expressions of one step or file share`,
    );
  }
}
