import { pino } from 'pino';
import { openStore } from '../../../cli/open-store.js';
import { projectOf } from '../../../cli/project.js';
import { projectTopology } from '../../../cli/project-topology.js';
import { readSettings } from '../../../cli/settings/settings.js';
import { setUp } from '../../../cli/setup/apply.js';
import { DAY_MS } from '../../../engine/time/duration.js';
import { Database } from '../../../store/database/database.js';
import { newId } from '../../../store/ids.js';
import type { Store } from '../../../store/store.js';
import { Dice } from '../../../test/engine/random/dice.js';
import { callbackTable } from '../cast/handlers.js';
import { Postgres } from './postgres.js';
import { type Clock, takeOverChance, takeOverTime } from './virtual-time.js';

/** What all seeds share, because it is slow to make. */
export interface Machine {
  clock: Clock;
  postgres: Postgres;
  /** On the simulator's own connection, which never fails. */
  store: Store;
  /** Puts the clock and the database back to just after `setup`. */
  reset(): void;
}

/** `warmUp` uses it once. What that has run is planned before the snapshot, and so costs no seed anything. */
export async function startMachine(warmUp: (machine: Machine) => Promise<unknown>): Promise<Machine> {
  const clock = takeOverTime();
  takeOverChance(new Dice(0));
  const postgres = await Postgres.start();
  const store = await setUpStore(postgres);
  let restore = postgres.snapshot();
  function reset(): void {
    restore();
    // Ids ascend, and would go on from the last seed's, unless that one's clock was far ahead.
    clock.setSystemTime(Date.now() + DAY_MS);
    newId();
    clock.reset();
    // A file that changes must get another time than it has in the snapshot.
    clock.tick(1000);
  }
  const machine = { clock, postgres, store, reset };

  await warmUp(machine);
  const plan = postgres.rememberStatements();
  restore();
  clock.reset();
  clock.tick(500);
  plan();
  restore = postgres.snapshot();
  return machine;
}

async function setUpStore(postgres: Postgres): Promise<Store> {
  const settings = readSettings({ CASELINE_RELAY: 'embedded' });
  const project = projectOf('.', 'the simulator', {});
  const db = new Database(postgres.driver, settings.NAMESPACE);
  const site = {
    settings,
    project,
    db,
    topology: projectTopology(db.namespace, project),
    log: pino({ level: 'error' }),
  };
  const { signal } = new AbortController();
  await setUp(site, signal);
  await db.query(callbackTable);
  return openStore(site, signal);
}
