import { type Context, createContext, Script } from 'node:vm';
import { ExpressionError } from './expression.js';

// Not a sandbox: the work runs in our own realm. A script's timeout is just the only way to interrupt synchronous code.
const callWork = new Script('work()');
let context: Context | undefined;

/** Time for work that could run away. One budget serves a whole step or file, so repetition cannot multiply it. */
export class TimeBudget {
  #spentMs = 0;

  constructor(readonly limitMs: number) {}

  /** Each call starts a watchdog thread, which costs far more than a simple expression does. */
  spend<Result>(work: () => Result): Result {
    const timeout = Math.ceil(this.limitMs - this.#spentMs);
    if (timeout <= 0) throw this.#exhausted();
    context ??= createContext();
    context.work = () => {
      const startedAt = performance.now();
      const result = work();
      this.#spentMs += performance.now() - startedAt;
      return result;
    };
    try {
      return callWork.runInContext(context, { timeout });
    } catch (error) {
      if ((error as { code?: string }).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      this.#spentMs = this.limitMs;
      throw this.#exhausted();
    } finally {
      context.work = undefined;
    }
  }

  #exhausted(): ExpressionError {
    return new ExpressionError(`it was stopped at the time limit of ${this.limitMs} ms`);
  }
}
