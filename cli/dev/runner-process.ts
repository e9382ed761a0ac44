import { type ChildProcess, fork } from 'node:child_process';
import type { Order, Report, Sources, Turn } from './dev.types.js';

/** One run of `runner.ts`. It prints its own errors, so here a failure is only a missing answer. */
export class RunnerProcess {
  /** Gives its exit code. */
  readonly ended: Promise<number>;
  /** Undefined if the project's config does not load. */
  readonly loaded: Promise<Sources | undefined>;
  readonly #child: ChildProcess;
  #isServing = false;

  constructor(folder: string) {
    this.#child = fork(new URL('runner.js', import.meta.url), [folder]);
    this.ended = new Promise((resolve) =>
      this.#child.on('exit', (code) => {
        this.#isServing = false;
        resolve(code ?? 1);
      }),
    );
    this.loaded = this.#reportOf('loaded').then((report) => report?.sources);
  }

  get isServing(): boolean {
    return this.#isServing;
  }

  /** Gives its address, or undefined if it could not start. */
  async serve(turn: Turn): Promise<string | undefined> {
    this.#order({ type: 'serve', turn });
    const url = (await this.#reportOf('serving'))?.url;
    this.#isServing = url !== undefined;
    return url;
  }

  deploy(): void {
    this.#order({ type: 'deploy' });
  }

  async stop(): Promise<void> {
    this.#isServing = false;
    this.#child.kill();
    await this.ended;
  }

  /** With a callback, an order to a process that has just ended is no error. */
  #order(order: Order): void {
    this.#child.send(order, () => {});
  }

  #reportOf<Type extends Report['type']>(type: Type): Promise<Extract<Report, { type: Type }> | undefined> {
    return new Promise((resolve) => {
      this.#child.on('message', (report: Extract<Report, { type: Type }>) => report?.type === type && resolve(report));
      void this.ended.then(() => resolve(undefined));
    });
  }
}
