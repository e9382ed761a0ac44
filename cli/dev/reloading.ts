import { relative, resolve } from 'node:path';
import type { Lifetime } from '../lifetime.js';
import type { DevOptions, Turn } from './dev.types.js';
import { startOwnStack } from './own-stack.js';
import { RunnerProcess } from './runner-process.js';
import { ProjectWatcher } from './watcher.js';

/** Keeps the servers, and runs the project in a process that it replaces when the code changes. */
export async function runReloading(options: DevOptions, lifetime: Lifetime): Promise<void> {
  const reloader = new Reloader(resolve(options.project), lifetime.signal);
  try {
    const first = await reloader.load();
    const stack = first && (await startOwnStack(options, lifetime));
    const url = stack && (await reloader.serve(first, { stack: stack.settings, open: options.open }));
    if (url) await Promise.race([stack.untilEnd(), reloader.follow({ stack: stack.settings, url })]);
    else if (!lifetime.signal.aborted) process.exitCode = 1;
  } finally {
    await reloader.stop();
  }
}

class Reloader {
  readonly #folder: string;
  readonly #watcher: ProjectWatcher;
  readonly #runners = new Set<RunnerProcess>();
  readonly #stopping = new AbortController();
  #current?: RunnerProcess;

  constructor(folder: string, interrupted: AbortSignal) {
    this.#folder = folder;
    this.#watcher = new ProjectWatcher(folder);
    interrupted.addEventListener('abort', () => this.stop());
  }

  /** Undefined if the config does not load. */
  async load(): Promise<RunnerProcess | undefined> {
    const runner = new RunnerProcess(this.#folder);
    this.#runners.add(runner);
    void runner.ended.then(() => this.#runners.delete(runner));
    const sources = await runner.loaded;
    await this.#watcher.include(sources);
    return sources && runner;
  }

  async serve(runner: RunnerProcess, turn: Turn): Promise<string | undefined> {
    this.#current = runner;
    const url = await runner.serve(turn);
    void runner.ended.then(() => {
      if (url && this.#current === runner) this.#sayHowItStands();
    });
    return url;
  }

  /** The old code serves until the new one has loaded, so a slip in the config takes nothing down. */
  async follow(turn: Turn): Promise<void> {
    for await (const { paths, needsLoad } of this.#watcher.changes(this.#stopping.signal)) {
      console.log(`\nChanged: ${paths.map((path) => relative(this.#folder, path)).join(', ')}`);
      if (!needsLoad && this.#current?.isServing) {
        this.#current.deploy();
        continue;
      }
      const next = await this.load();
      if (next) await this.#switchTo(next, turn);
      else this.#sayHowItStands();
    }
  }

  /** It does not wait for the start, in which a handler may get stuck that only the next change mends. */
  async #switchTo(runner: RunnerProcess, turn: Turn): Promise<void> {
    const before = this.#current;
    this.#current = runner;
    await before?.stop();
    void this.serve(runner, turn).then((url) => {
      if (this.#current !== runner) return;
      if (url) console.log(`Reloaded at ${url}`);
      else this.#sayHowItStands();
    });
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await Promise.all([this.#watcher.close(), ...[...this.#runners].map((runner) => runner.stop())]);
  }

  #sayHowItStands(): void {
    if (this.#stopping.signal.aborted) return;
    const state = this.#current?.isServing ? 'The code from before goes on running.' : 'Caseline has stopped.';
    console.error(`${state} It reloads when you save a file.`);
  }
}
