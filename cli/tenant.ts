import type { FastifyInstance } from 'fastify';
import type { Absence } from '../api/routes/probes.js';
import type { Store } from '../store/store.js';
import { pause } from '../streams/service.js';
import type { Role } from './choices.js';
import { Monitor } from './health/monitor.js';
import { equippedHookOf, keyringFor } from './keyrings.js';
import { openStore } from './open-store.js';
import { refuseIfHalted, untilHaltEnds, untilHalted } from './recovery/halts.js';
import { type Running, startRoles } from './roles.js';
import type { Site } from './site.js';

const longestPauseMs = 10_000;

/** One namespace's life in a process. It starts and fails on its own. */
export class Tenant {
  readonly site: Site;
  readonly monitor: Monitor;
  readonly #roles: readonly Role[];
  readonly #pools: readonly string[];
  readonly #stopping = new AbortController();
  #starting?: Promise<void>;
  #running?: Running;
  #store?: Store;
  #lastHalt: string | null = null;
  #isHalted = false;

  constructor(site: Site, roles: readonly Role[], pools: readonly string[]) {
    this.site = site;
    this.#roles = roles;
    this.#pools = pools;
    this.monitor = new Monitor(site, roles, () => ({ absence: this.absence, unread: this.#running?.unread() ?? [] }));
  }

  get server(): FastifyInstance | undefined {
    return this.#running?.server;
  }

  get absence(): Absence | undefined {
    if (this.#running) return undefined;
    return this.#isHalted ? 'HALTED' : 'NOT_STARTED';
  }

  get store(): Store | undefined {
    return this.#store;
  }

  /** Settles as its first attempt does. After a failure it keeps trying, so a `caseline setup` needs no restart. */
  start(interrupted: AbortSignal): Promise<void> {
    const signal = AbortSignal.any([interrupted, this.#stopping.signal]);
    const first = this.#attempt(signal);
    this.#starting = first.catch((error) => this.#keepTrying(error, signal)).then(() => this.#obeyHalts(signal));
    return first;
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.#starting;
    await this.#running?.stop();
  }

  async #attempt(signal: AbortSignal): Promise<void> {
    const keyring = keyringFor(this.site, this.#roles.includes('worker') ? this.#pools : []);
    const hook = this.#roles.includes('processor') ? equippedHookOf(this.site) : undefined;
    this.#lastHalt = await refuseIfHalted(this.site, signal);
    const store = await openStore(this.site, signal, hook);
    this.#running = await startRoles(this.site, store, keyring, this.monitor, this.#roles, this.#pools);
    this.#store = store;
  }

  /** Stands still while `caseline recover` needs that, and then starts as if for the first time. */
  async #obeyHalts(signal: AbortSignal): Promise<void> {
    for (;;) {
      const reason = await untilHalted(this.site, this.#lastHalt, signal);
      if (!reason) return;
      this.site.log.error(`The namespace is halted. ${reason}`);
      const running = this.#running;
      this.#running = undefined;
      this.#isHalted = true;
      await running?.stop();
      await untilHaltEnds(this.site, signal);
      this.#isHalted = false;
      if (signal.aborted) return;
      await this.#attempt(signal).then(
        () => this.site.log.info('The namespace goes on.'),
        (error) => this.#keepTrying(error, signal),
      );
    }
  }

  async #keepTrying(firstError: Error, signal: AbortSignal): Promise<void> {
    let failure: Error | undefined = firstError;
    for (let pauseMs = 250; failure; pauseMs = Math.min(pauseMs * 2, longestPauseMs)) {
      await pause(pauseMs, signal);
      if (signal.aborted) return;
      this.site.log.error(`The namespace could not start, and is tried again: ${failure.message}`);
      failure = await this.#attempt(signal).then(
        () => undefined,
        (error: Error) => error,
      );
    }
    this.site.log.info('The namespace has started.');
  }
}
