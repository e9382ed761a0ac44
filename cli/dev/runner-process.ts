import { type ChildProcess, fork } from 'node:child_process';
import type { Order, Report, Sources, Turn } from './dev.types.js';

/** A process that has not heard a signal by then is stuck in the project's code, and never will. */
const DEAF_AFTER_MS = 5000;

/** One run of `runner.ts`. It prints its own errors, so here a failure is only a missing answer. */
export class RunnerProcess {
  /** Gives its exit code. */
  readonly ended: Promise<number>;
  /** Undefined if the project's config does not load. */
  readonly loaded: Promise<Sources | undefined>;
  readonly #child: ChildProcess;
  readonly #heardStop: Promise<unknown>;
  #stopped?: Promise<void>;
  #isServing = false;
  /** The first start may make the embedded database, and hears nothing meanwhile. */
  #isSettingUp = false;

  constructor(folder: string) {
    this.#child = fork(new URL('runner.js', import.meta.url), [folder]);
    // A second Ctrl-C ends this process at once, which a stuck child would not notice.
    const kill = () => this.#child.kill('SIGKILL');
    process.once('exit', kill);
    this.ended = new Promise((resolve) =>
      this.#child.on('exit', (code) => {
        process.off('exit', kill);
        this.#isServing = false;
        resolve(code ?? 1);
      }),
    );
    this.loaded = this.#reportOf('loaded').then((report) => report?.sources);
    this.#heardStop = this.#reportOf('stopping');
  }

  get isServing(): boolean {
    return this.#isServing;
  }

  /** Gives its address, or undefined if it could not start. */
  async serve(turn: Turn): Promise<string | undefined> {
    this.#isSettingUp = turn.url === undefined;
    this.#order({ type: 'serve', turn });
    const url = (await this.#reportOf('serving'))?.url;
    this.#isSettingUp = false;
    this.#isServing = url !== undefined && !this.#stopped;
    return url;
  }

  deploy(): void {
    this.#order({ type: 'deploy' });
  }

  stop(): Promise<void> {
    this.#stopped ??= this.#stop();
    return this.#stopped;
  }

  async #stop(): Promise<void> {
    this.#isServing = false;
    this.#child.kill();
    const deadline = setTimeout(() => {
      if (this.#isSettingUp) return;
      console.error('The running code does not answer, as in an endless loop. Its process is killed.');
      this.#child.kill('SIGKILL');
    }, DEAF_AFTER_MS);
    await this.#heardStop;
    clearTimeout(deadline);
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
