import type { Connection, Driver } from '../../store/database/database.js';
import type { Move, World } from './world.js';

/** A process, as the database and Kafka know it. */
export interface Host {
  readonly name: string;
  /** Neither frozen nor dead. */
  readonly isRunning: boolean;
  crash(): void;
}

interface Waiting {
  host: Host;
  grant(connection: Connection): void;
}

/** What a dead process waits for. A new one each time, so that the process can be collected. */
const forEver = (): Promise<never> => new Promise(() => {});

/** Lends the database to one process at a time, in seeded order, and lets it fail around the commits. */
export class Turns {
  readonly #world: World;
  readonly #waiting: Waiting[] = [];

  constructor(world: World) {
    this.#world = world;
  }

  driverFor(host: Host): Driver {
    return { connect: () => new Promise((grant) => this.#waiting.push({ host, grant })), close: async () => {} };
  }

  moves(): Move[] {
    return this.#waiting.filter(({ host }) => host.isRunning).map((waiting) => [20, () => this.#lend(waiting)]);
  }

  #lend(waiting: Waiting): Promise<void> {
    this.#waiting.splice(this.#waiting.indexOf(waiting), 1);
    return new Promise((release) => waiting.grant(this.#connection(waiting.host, release)));
  }

  #connection(host: Host, release: () => void): Connection {
    const world = this.#world;
    const { postgres, weather, tally } = world;
    let isInTransaction = false;
    /** How every statement ends once the connection is gone. */
    let gone: (() => Promise<never>) | undefined;

    function cut(): Promise<never> {
      if (isInTransaction) postgres.run('rollback');
      gone = () => Promise.reject(new Error('Connection terminated unexpectedly'));
      return gone();
    }
    function crash(): Promise<never> {
      if (isInTransaction) postgres.run('rollback');
      gone = forEver;
      host.crash();
      release();
      return gone();
    }
    async function commit(): ReturnType<Connection['query']> {
      if (weather.strikes('crash before a commit')) return crash();
      const result = postgres.run('commit');
      isInTransaction = false;
      tally.add('work', 'transactions');
      world.tell(`${host.name} commits`);
      if (weather.strikes('crash after a commit')) return crash();
      return weather.strikes('answer to a commit lost') ? cut() : result;
    }
    async function query(sql: string, parameters?: unknown[]): ReturnType<Connection['query']> {
      if (gone) return gone();
      if (sql === 'commit') return commit();
      if (isInTransaction && weather.strikes('connection lost in a transaction')) return cut();
      isInTransaction ||= sql.startsWith('begin');
      tally.add('work', 'statements');
      return postgres.run(sql, parameters);
    }
    return { query, release };
  }
}
