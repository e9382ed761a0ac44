import { Clients } from './cast/clients.js';
import { Crowd } from './cast/crowd.js';
import { Handlers } from './cast/handlers.js';
import { type Repertoire, repertoireOf } from './cast/models.js';
import { deployAll, policyOf } from './cast/project.js';
import { Cluster } from './cluster.js';
import { Broker } from './kafka/broker.js';
import { settle } from './machine/virtual-time.js';
import { historyPrinter } from './records.js';
import type { Move, World } from './world.js';

/** A deployment with everything around it, which moves only when it is told to. */
export interface Stage {
  world: World;
  repertoire: Repertoire;
  broker: Broker;
  handlers: Handlers;
  cluster: Cluster;
  clients: Clients;
  crowd: Crowd;
  /** Makes one move: one of these, or one that the system has in hand. Returns false if there is none. */
  step(others?: Move[]): Promise<boolean>;
  /** Each timer that is passed fires once, late. */
  wait(ms: number): Promise<void>;
}

export async function setStage(world: World): Promise<Stage> {
  const repertoire = repertoireOf(world.dice);
  const policy = policyOf(world);
  const taskTypes = await deployAll(world, policy, repertoire);
  const broker = new Broker(world);
  const handlers = new Handlers(world, taskTypes);
  const cluster = new Cluster(world, broker, handlers, policy);
  const clients = new Clients(world, cluster);
  const crowd = new Crowd(world, clients, broker, repertoire, taskTypes);
  const printHistory = historyPrinter(world);
  await settle();

  async function step(others: Move[] = []): Promise<boolean> {
    const commits = world.tally.of('work', 'transactions');
    const moves = [...cluster.moves(), ...broker.moves(), ...handlers.moves(), ...clients.moves(), ...others];
    if (!(await world.makeOneOf(moves))) return false;
    await settle();
    if (world.tally.of('work', 'transactions') > commits) {
      await broker.capture();
      if (world.print) await printHistory();
      world.clock.tick(world.dice.below(3));
      await settle();
    }
    return true;
  }

  async function wait(ms: number): Promise<void> {
    world.clock.jump(ms);
    await settle();
  }
  return { world, repertoire, broker, handlers, cluster, clients, crowd, step, wait };
}
