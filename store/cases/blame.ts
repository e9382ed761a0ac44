/**
 * Finds the command that breaks a case's transaction, which may be one that was parked long ago. Each time that the
 * transaction fails, it is run again with one command made an incident instead: the last, then the one before it.
 */
export class Blame {
  #suspect = Number.POSITIVE_INFINITY;
  #error: Error | undefined;
  #run = 0;

  beginTransaction(): void {
    this.#run = 0;
  }

  /** Call it for each command that is about to run, and each message that is about to start cases. Returns the error if this one is blamed for it. */
  next(): Error | undefined {
    return this.#run++ === this.#suspect ? this.#error : undefined;
  }

  /** Returns whether any command is left to blame. */
  shift(error: Error): boolean {
    this.#suspect = Math.min(this.#suspect, this.#run) - 1;
    this.#error = error;
    return this.#suspect >= 0;
  }
}
