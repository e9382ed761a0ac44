const targetMs = 50;
const [smallest, largest] = [100, 500];

/** Sizes batches so that a transaction takes about 50 ms, and no person waits long on a row that it has locked. */
export class BatchLimit {
  size = largest / 2;

  async measure<Result>(count: number, work: () => Promise<Result>): Promise<Result> {
    const startedAt = performance.now();
    const result = await work();
    // A small batch is mostly fixed cost, and says little about what a full one would take.
    if (count >= smallest) {
      const fitting = (count * targetMs) / (performance.now() - startedAt);
      this.size = Math.round(Math.min(largest, Math.max(smallest, (this.size + fitting) / 2)));
    }
    return result;
  }
}
