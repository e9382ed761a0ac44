import type { Queries } from '../../store/database/database.js';
import { type Chore, findDueChores } from '../../store/scheduler/agenda.js';
import { type Loop, repeat } from '../service.js';
import { Wakeup } from '../wakeup.js';

const lookEveryMs = 200;

/** Asks for all of a processor's chores in one statement. An idle process pays for each time that it wakes. */
export class Agenda {
  readonly loop: Loop;
  readonly looking: Promise<void>;
  readonly #sleepers = new Map<Chore, Wakeup>();

  constructor(db: Queries, loop: Loop) {
    this.loop = loop;
    this.looking = repeat(loop, lookEveryMs, async () => {
      const due = await findDueChores(db);
      for (const [chore, sleeper] of this.#sleepers) if (due[chore]) sleeper.notify();
      return 'done';
    });
  }

  /** Runs `round` whenever the chore is due, until it finds no more to do. */
  attend(chore: Chore, round: () => Promise<'more' | 'done'>, pauseMs = 0): Promise<void> {
    const { signal } = this.loop;
    const due = new Wakeup();
    this.#sleepers.set(chore, due);
    return repeat(this.loop, pauseMs, async () => {
      await due.wait(signal);
      while (!signal.aborted && (await round()) === 'more');
      return 'done';
    });
  }
}
