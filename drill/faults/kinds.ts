import type { Role } from '../../cli/choices.js';
import type { Server } from '../../cli/stack/server.js';
import type { World } from './world.js';

export interface Fault {
  victim: string;
  strike(): Promise<void> | void;
  mend(): Promise<void> | void;
}

export interface Kind {
  /** `choice` is a seeded number, for a kind that has several victims to choose from. */
  aim(world: World, choice: number): Promise<Fault> | Fault;
  /** Work must go on without the victim, and the fault is not mended until it does. */
  isSurvived: boolean;
  /** The victim is a Caseline process, so the limit on the time to recover holds. */
  isOurs?: boolean;
  /** The least time between the strike and the mending. */
  downSeconds: number;
  harmsStack?: boolean;
  needsDebezium?: boolean;
}

type Choose = (world: World, choice: number) => Promise<Server> | Server;

/** Longer than a lease, a group's session and an idle transaction last by default, so that what thaws is a zombie. */
const frozenSeconds = 12;

const oneOf = (servers: Server[], choice: number): Server => servers[choice % servers.length] as Server;

function killing(server: Server): Fault {
  return {
    victim: server.title,
    async strike() {
      // All its processes stop at one moment, as when a machine is lost.
      server.freeze();
      await server.kill();
    },
    mend: () => server.start(),
  };
}

const freezing = (server: Server): Fault => ({
  victim: server.title,
  strike: () => server.freeze(),
  mend: () => server.thaw(),
});

/** Killing it and freezing it, as two kinds. */
function both<Name extends string>(name: Name, choose: Choose, traits: Omit<Kind, 'aim' | 'downSeconds'>) {
  const kill: Kind = { ...traits, downSeconds: 2, aim: async (...given) => killing(await choose(...given)) };
  const freeze: Kind = {
    ...traits,
    downSeconds: frozenSeconds,
    aim: async (...given) => freezing(await choose(...given)),
  };
  return { [`kill-${name}`]: kill, [`freeze-${name}`]: freeze } as Record<`${'kill' | 'freeze'}-${Name}`, Kind>;
}

const ours = { isSurvived: true, isOurs: true };
const broker = { isSurvived: true, harmsStack: true };
const single = { isSurvived: false, harmsStack: true };

const role = <Name extends Role>(name: Name) =>
  both(name, ({ fleet }, choice) => oneOf(fleet.byRole[name], choice), ours);

const table = {
  ...role('api'),
  ...role('processor'),
  ...role('worker'),
  ...role('lists'),
  ...both('broker', ({ stack }, choice) => oneOf(stack().brokers, choice), broker),
  ...both('controller', ({ cluster }) => cluster.controller(), broker),
  ...both('coordinator', ({ cluster }) => cluster.coordinator(), broker),
  ...both('connect', ({ stack }) => stack().servers.connect, { ...single, needsDebezium: true }),
  ...both('postgres', ({ stack }) => stack().servers.postgres, single),
  ...both('registry', ({ stack }) => stack().servers.registry, { ...single, isSurvived: true }),

  /** As a supervisor would, it is replaced at once: its successor joins groups that still wait for it. */
  'replace-worker': {
    ...ours,
    downSeconds: 0,
    aim({ fleet }, choice) {
      const fault = killing(oneOf(fleet.byRole.worker, choice));
      let replaced: Promise<void> | undefined;
      return {
        victim: fault.victim,
        async strike() {
          await fault.strike();
          replaced = Promise.resolve(fault.mend());
          replaced.catch(() => {}); // `mend` reports it.
        },
        mend: () => replaced,
      };
    },
  },
  rebalance: {
    isSurvived: true,
    downSeconds: 0,
    aim: ({ fleet: { visitor } }) => ({
      victim: 'a process joins every group, and leaves',
      strike: () => visitor.start(),
      mend: () => visitor.stop(),
    }),
  },
  'drop-slot': {
    isSurvived: false,
    needsDebezium: true,
    downSeconds: 3,
    aim: (world) => ({
      victim: 'the replication slot',
      strike: () => world.dropSlot(),
      mend: () => world.fleet.run('recover'),
    }),
  },
} satisfies Record<string, Kind>;

export type KindName = keyof typeof table;
export const kinds: Record<KindName, Kind> = table;
