import type { Policy } from '../../store/store.js';
import { withDeadLetters } from '../../streams/dead-letter-feed.js';
import type { OpenFeed } from '../../streams/feed.js';
import { bindingsOf } from '../../streams/inbound/bindings.js';
import { startLists } from '../../streams/lists/lists.js';
import { startProcessor } from '../../streams/processor/processor.js';
import type { Service } from '../../streams/service.js';
import { startWorker } from '../../streams/worker/worker.js';
import type { Handlers } from './cast/handlers.js';
import type { Broker } from './kafka/broker.js';
import { Group } from './kafka/group.js';
import { Process } from './process.js';
import { Turns } from './turns.js';
import type { Move, World } from './world.js';

type Role = 'api' | 'processor' | 'worker' | 'lists';

const topicHours = 7 * 24;

/** The processes of a deployment, each with one role, and the supervisor that replaces the dead. */
export class Cluster {
  readonly #world: World;
  readonly #broker: Broker;
  readonly #handlers: Handlers;
  readonly #policy: Policy;
  readonly #turns: Turns;
  readonly #groups = new Map<string, Group>();
  readonly #places: { role: Role; process: Process }[];
  #lives = 0;

  constructor(world: World, broker: Broker, handlers: Handlers, policy: Policy) {
    this.#world = world;
    this.#broker = broker;
    this.#handlers = handlers;
    this.#policy = policy;
    this.#turns = new Turns(world);
    const seconds = (['processor', 'worker', 'lists'] as const).filter((role) =>
      world.dice.oneIn(role === 'lists' ? 4 : 2),
    );
    const roles: Role[] = ['api', 'api', 'processor', 'worker', 'lists', ...seconds];
    this.#places = roles.map((role) => ({ role, process: this.#start(role) }));
  }

  get hasLag(): boolean {
    return [...this.#groups.values()].some((group) => group.hasLag);
  }

  get apis(): Process[] {
    return this.#places.flatMap(({ role, process }) => (role === 'api' && process.isRunning ? process : []));
  }

  moves(): Move[] {
    const recoveries = this.#places.flatMap((place): Move[] => {
      const { role, process } = place;
      if (process.state === 'dead') return [[5, () => Object.assign(place, { process: this.#start(role) })]];
      return process.state === 'frozen' ? [[1, () => process.thaw()]] : [];
    });
    return [...this.#turns.moves(), ...[...this.#groups.values()].flatMap((group) => group.moves()), ...recoveries];
  }

  /** Gives the faults of processes and groups their chance. */
  disturb(): void {
    const { dice, weather } = this.#world;
    for (const group of this.#groups.values()) group.disturb();
    const { process } = dice.pick(this.#places);
    if (!process.isRunning || process.isStopping) return;
    if (weather.strikes('process frozen')) process.freeze();
    else if (weather.strikes('process restarted')) process.stop();
  }

  /** Leaves each partition one owner, who begins at the committed offset. */
  rebalance(): void {
    for (const group of this.#groups.values()) group.rebalance();
  }

  #start(role: Role): Process {
    const process = new Process(this.#world, this.#turns, `${role}-${++this.#lives}`, this.#policy);
    this.#world.tell(`${process.name} starts`);
    process.service = this.#serve(role, process);
    return process;
  }

  #serve(role: Role, process: Process): Service | undefined {
    const { store } = process;
    const { log } = store;
    const { dice } = this.#world;
    const openFeed: OpenFeed = (source) => {
      const group = this.#groups.get(source.group) ?? new Group(this.#world, this.#broker, source);
      this.#groups.set(source.group, group);
      return withDeadLetters(store, source.group, group.join(process), log);
    };
    switch (role) {
      case 'processor':
        return startProcessor(store, openFeed, log, bindingsOf(store.topology, topicHours));
      case 'lists':
        return startLists(store, openFeed, log);
      case 'worker':
        return startWorker(store, openFeed, log, {
          served: this.#handlers.servedBy(process),
          pools: store.topology.pools,
          sweeps: [...store.topology.pools.keys()],
          concurrency: dice.pick([2, 100, 100]),
          shortcutMs: dice.pick([0, 1000, 1000]),
          drainMs: dice.pick([0, 30_000]),
        });
    }
  }
}
