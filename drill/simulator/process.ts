import { EventEmitter } from 'node:events';
import { pino } from 'pino';
import { RecentData } from '../../store/cases/case-data.js';
import { Database } from '../../store/database/database.js';
import { Catalogs } from '../../store/models/catalogs.js';
import { Models } from '../../store/models/models.js';
import type { Policy, Store } from '../../store/store.js';
import type { Service } from '../../streams/service.js';
import type { Host, Turns } from './turns.js';
import type { World } from './world.js';

const errorLevel = 50;

/** One life of a Caseline process. A crash leaves it waiting for ever. */
export class Process implements Host {
  readonly name: string;
  readonly store: Store;
  state: 'running' | 'frozen' | 'dead' = 'running';
  service: Service | undefined;
  readonly #world: World;
  #isStopping = false;

  constructor(world: World, turns: Turns, name: string, policy: Policy) {
    this.#world = world;
    this.name = name;
    const db = new Database(turns.driverFor(this), world.store.db.namespace);
    const models = world.sharedModels ?? new Models();
    this.store = {
      ...world.store,
      db,
      lists: db.beside(world.store.lists.namespace),
      policy,
      log: pino({ level: 'warn', base: null, timestamp: false }, { write: (line) => this.#hear(line.trim()) }),
      models,
      catalogs: new Catalogs(models),
      recentData: new RecentData(),
      hints: (new EventEmitter() as Store['hints']).setMaxListeners(0),
    };
  }

  get isRunning(): boolean {
    return this.state === 'running';
  }

  get isStopping(): boolean {
    return this.#isStopping;
  }

  freeze(): void {
    this.state = 'frozen';
    this.#world.tell(`${this.name} is frozen`);
  }

  thaw(): void {
    this.state = 'running';
    this.#world.tell(`${this.name} wakes`);
  }

  crash(): void {
    this.state = 'dead';
    this.#world.tell(`${this.name} is gone`);
  }

  /** As on SIGTERM. It still needs its turns to finish. */
  stop(): void {
    this.#isStopping = true;
    this.#world.tell(`${this.name} is told to stop`);
    void Promise.resolve(this.service?.stop()).then(() => this.crash());
  }

  #hear(line: string): void {
    if (this.state === 'dead') return;
    this.#world.tell(`${this.name} logs ${line}`);
    const { level, err } = JSON.parse(line) as { level: number; err?: { type: string } };
    // A process that is stopping does not wait for the database to come back.
    const isExplained = this.#isStopping && err?.type === 'DatabaseUnavailable';
    if (level >= errorLevel && !isExplained) this.#world.findings.push(`${this.name} logged an error: ${line}`);
  }
}
