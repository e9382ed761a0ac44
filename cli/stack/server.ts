import { setTimeout as sleep } from 'node:timers/promises';
import { type Child, type Program, startChild } from './child.js';
import { childrenOf, signalAll } from './family.js';

const START_TIMEOUT_MS = 120_000;
const STOP_TIMEOUT_MS = 10_000;
const PROBE_INTERVAL_MS = 100;

export type ServerName = 'postgres' | 'kafka' | 'connect' | 'registry';

export interface ServerSpec {
  title: string;
  address: string;
  program: Program;
  logFile: string;
  isReady(): Promise<boolean>;
  /** Asks for an orderly shutdown. */
  stopSignal: NodeJS.Signals;
  /** What the server logs when it cannot start yet: its previous run has not quite ended, or another has not begun. */
  tooEarly?: RegExp;
}

/** One server, which can be ended and started again on the same ports and data. */
export class Server {
  readonly #spec: ServerSpec;
  readonly #stackStopping: AbortSignal;
  readonly #onDeath: (error: Error) => void;
  #child: Child | undefined;
  #starting: Promise<void> | undefined;
  #shouldBeUp = false;
  #frozenChildren: number[] = [];

  constructor(spec: ServerSpec, stackStopping: AbortSignal, onDeath: (error: Error) => void) {
    this.#spec = spec;
    this.#stackStopping = stackStopping;
    this.#onDeath = onDeath;
  }

  get title(): string {
    return this.#spec.title;
  }

  get address(): string {
    return this.#spec.address;
  }

  /** The server's own process, while it runs. */
  get pid(): number | undefined {
    return this.#child?.isRunning() ? this.#child.pid : undefined;
  }

  /** Resolves when the server is ready. Starts no second one if it already runs. */
  start(): Promise<void> {
    this.#starting ??= this.#startUntilReady().finally(() => {
      this.#starting = undefined;
    });
    return this.#starting;
  }

  /** Sends a signal that ends the server, and resolves when it is gone. SIGKILL takes its frozen children with it. */
  async kill(signal: NodeJS.Signals = 'SIGKILL'): Promise<void> {
    this.#shouldBeUp = false;
    if (signal === 'SIGKILL') signalAll(this.#frozenChildren.splice(0), signal);
    this.#child?.signal(signal);
    this.thaw();
    await this.#child?.ended;
  }

  /** The server goes first: then it neither starts a child nor reaps one, so their ids stay theirs. */
  freeze(): void {
    const { pid } = this;
    if (pid === undefined) throw new Error(`${this.#spec.title} is not running, so it cannot be frozen.`);
    this.#child?.signal('SIGSTOP');
    this.#frozenChildren = childrenOf(pid);
    signalAll(this.#frozenChildren, 'SIGSTOP');
  }

  thaw(): void {
    signalAll(this.#frozenChildren.splice(0), 'SIGCONT');
    this.#child?.signal('SIGCONT');
  }

  /** Shuts the server down in order, and by force if that takes too long. */
  async stop(): Promise<void> {
    await this.#starting?.catch(() => {}); // Whoever called start() hears of its failure.
    const force = setTimeout(() => this.#abort(), STOP_TIMEOUT_MS);
    await this.kill(this.#spec.stopSignal);
    clearTimeout(force);
  }

  async #startUntilReady(): Promise<void> {
    const { title, isReady, tooEarly } = this.#spec;
    const deadline = Date.now() + START_TIMEOUT_MS;
    let child = this.#child?.isRunning() ? this.#child : await this.#spawn();
    try {
      while (!((await isReady()) && child.isRunning())) {
        await sleep(PROBE_INTERVAL_MS);
        this.#stackStopping.throwIfAborted();
        if (Date.now() > deadline) throw child.failure(`${title} was not ready after ${START_TIMEOUT_MS / 1000} s`);
        if (child.isRunning()) continue;
        const failure = child.failure(`${title} could not start (${await child.ended})`);
        if (!tooEarly?.test(failure.message)) throw failure;
        child = await this.#spawn();
      }
    } catch (error) {
      await this.#abort();
      throw error;
    }
    this.#shouldBeUp = true;
  }

  async #spawn(): Promise<Child> {
    this.#stackStopping.throwIfAborted();
    const child = await startChild(this.#spec.program, this.#spec.logFile);
    this.#child = child;
    this.#shouldBeUp = false;
    void child.ended.then((outcome) => {
      if (this.#shouldBeUp) this.#onDeath(child.failure(`${this.#spec.title} stopped unexpectedly (${outcome})`));
    });
    return child;
  }

  #abort(): Promise<void> {
    return this.kill(this.#spec.program.abortSignal);
  }
}
