import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Lifetime } from '../../cli/lifetime.js';
import { type Stack, startStack } from '../../cli/stack/index.js';
import type { Ground } from '../systems/system.js';
import { type Figures, printRun } from './statistics.js';

/** One call of the benchmark. Its stack is started when it is first needed, and serves every run. */
export class Bench {
  readonly #lifetime: Lifetime;
  #stack: Promise<Stack> | undefined;
  #interrupted: Promise<never> | undefined;

  constructor(
    lifetime: Lifetime,
    readonly runs: number,
  ) {
    this.#lifetime = lifetime;
  }

  async repeat(runOnce: () => Promise<Figures>): Promise<Figures[]> {
    const runs: Figures[] = [];
    while (runs.length < this.runs) {
      runs.push(await runOnce());
      printRun(`Run ${runs.length}`, runs.at(-1));
    }
    return runs;
  }

  /** Whatever `work` has started on its ground is gone afterwards. */
  async onGround<Result>(work: (ground: Ground) => Promise<Result>): Promise<Result> {
    const { signal, untilStopped } = this.#lifetime;
    this.#stack ??= this.#startStack();
    const stack = await this.#stack;
    const cleanUps = [];
    const defer = (cleanUp) => void cleanUps.unshift(cleanUp);
    try {
      const folder = await temporaryFolder(defer);
      this.#interrupted ??= untilStopped().then(() => Promise.reject(signal.reason));
      return await Promise.race([work({ stack, folder, signal, defer }), this.#interrupted]);
    } finally {
      for (const cleanUp of cleanUps) await cleanUp();
    }
  }

  async #startStack(): Promise<Stack> {
    const { signal, defer } = this.#lifetime;
    const dataDir = await temporaryFolder(defer);
    const stack = await startStack({ dataDir, tuning: 'throughput', onProgress: console.log, signal });
    defer(stack.stop);
    return stack;
  }
}

async function temporaryFolder(defer: Lifetime['defer']): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'caseline-bench-'));
  defer(() => rm(folder, { recursive: true, force: true }));
  return folder;
}
