import { createHash } from 'node:crypto';
import { Models } from '../../store/models/models.js';
import type { Store } from '../../store/store.js';
import { Dice } from '../../test/engine/random/dice.js';
import type { Machine } from './machine/machine.js';
import type { Postgres } from './machine/postgres.js';
import { type Clock, takeOverChance } from './machine/virtual-time.js';
import { Tally } from './tally.js';
import { Weather } from './weather.js';

/** Something that can happen next, and how likely it is beside the others. With no weight it cannot. */
export type Move = [weight: number, make: () => unknown];

/** What every part of one seed's run shares. */
export class World {
  readonly dice: Dice;
  readonly clock: Clock;
  readonly postgres: Postgres;
  readonly store: Store;
  readonly weather: Weather;
  /** To compile the models anew in each process is slow, so only some seeds do. Processes share no other memory. */
  readonly sharedModels: Models | undefined;
  readonly tally = new Tally();
  /** What has gone wrong. The seed fails if there is any. */
  readonly findings: string[] = [];
  /** Of all that has been told. */
  readonly trace = createHash('sha256');
  readonly print: ((line: string) => void) | undefined;

  constructor(machine: Machine, seed: number, print?: (line: string) => void) {
    machine.reset();
    this.dice = new Dice(seed);
    takeOverChance(new Dice(this.dice.below(2 ** 31)));
    this.clock = machine.clock;
    this.postgres = machine.postgres;
    this.store = machine.store;
    this.print = print;
    this.sharedModels = this.dice.oneIn(4) ? undefined : new Models();
    this.weather = new Weather(this.dice, (fault) => {
      this.tally.add('faults', fault);
      this.tell(`FAULT: ${fault}`);
    });
  }

  tell(event: string): void {
    const line = `${new Date().toISOString().slice(8, 23)}  ${event}`;
    this.trace.update(line);
    this.print?.(line);
  }

  /** Makes one of the moves. Returns false if none can be made. */
  async makeOneOf(moves: Move[]): Promise<boolean> {
    const total = moves.reduce((sum, [weight]) => sum + weight, 0);
    if (total === 0) return false;
    let roll = this.dice.below(total);
    for (const [weight, make] of moves) {
      roll -= weight;
      if (roll >= 0) continue;
      await make();
      break;
    }
    return true;
  }
}
