import { CutOff, classify, DatabaseUnavailable, isConflict } from './errors.js';

/**
 * Runs SQL that names its tables as `caseline.cases`; the namespace's schema is put in that place.
 * Statements that are started together travel together, and run in the order in which they were started.
 */
export interface Queries {
  query<Row>(sql: string, parameters?: unknown[]): Promise<Row[]>;
}

export interface Transaction extends Queries {
  /** The database's clock when the transaction began. Processes do not trust their own. */
  readonly now: Date;
  /** For a user's SQL, in which `caseline.` means what it says. */
  queryVerbatim: Queries['query'];
}

export interface Connection {
  query(sql: string, parameters?: unknown[]): Promise<{ rows: unknown[]; command?: string }>;
  release(broken: boolean): void;
}

export interface Driver {
  connect(): Promise<Connection>;
  close(): Promise<void>;
}

/** A frozen process must not keep its rows locked for long. */
const frozenAfterMs = 6000;
/**
 * Shorter, or each transaction of a frozen process that waits for another of them would get the rows in its turn, and
 * keep them for as long again.
 */
const waitForLock = '4s';
/** After a cut-off. The process may only have had much to compute, and would be cut off at every try. */
const busyForMs = 120_000;
const mostTries = 5;

/** Leaves quoted names alone, such as the topic 'caseline.commands'. */
export const inNamespace = (namespace: string, sql: string): string =>
  sql.replace(/(?<![\w'.-])caseline\./g, `"${namespace}".`);

export class Database implements Queries {
  readonly namespace: string;
  readonly #driver: Driver;
  readonly #othersDrivers: Driver[] = [];

  constructor(driver: Driver, namespace: string) {
    this.#driver = driver;
    this.namespace = namespace;
  }

  query<Row>(sql: string, parameters?: unknown[]): Promise<Row[]> {
    return this.session((session) => session.query<Row>(sql, parameters));
  }

  /** Runs `work` again if it loses a race with another transaction or is cut off, so `work` must leave nothing behind in memory. */
  async transaction<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result> {
    let idleLimitMs = frozenAfterMs;
    for (let tries = 1; ; tries++) {
      try {
        return await this.#connected((connection) => this.#transact(connection, idleLimitMs, work));
      } catch (error) {
        if (tries === mostTries) throw error;
        if (error instanceof CutOff) idleLimitMs = busyForMs;
        else if (!isConflict(error)) throw error;
      }
    }
  }

  /** Runs some reads against one snapshot, in one round trip. */
  snapshot<Reads extends Promise<unknown>[] | []>(
    read: (snapshot: Queries) => Reads,
  ): Promise<{ -readonly [Index in keyof Reads]: Awaited<Reads[Index]> }> {
    return this.session(async (session) => {
      const begun = session.query('begin isolation level repeatable read, read only');
      const rows = Promise.all(read(session));
      await Promise.all([begun, rows, session.query('commit')]);
      return rows;
    });
  }

  /** Lends one connection. Never ask for another inside `work`: the pool may be empty, and PGlite has only one. */
  session<Result>(work: (session: Queries) => Promise<Result>): Promise<Result> {
    return this.#connected((connection) => work(this.#queriesOn(connection)));
  }

  /** Another schema, on these connections or on a driver of its own. It is closed along with this. */
  beside(schema: string, driver?: Driver): Database {
    if (driver) this.#othersDrivers.push(driver);
    return new Database(driver ?? this.#driver, schema);
  }

  async close(): Promise<void> {
    await Promise.all([this.#driver, ...this.#othersDrivers].map((driver) => driver.close()));
  }

  async #transact<Result>(
    connection: Connection,
    idleLimitMs: number,
    work: (tx: Transaction) => Promise<Result>,
  ): Promise<Result> {
    const { query, queryVerbatim } = this.#queriesOn(connection);
    const beganAt = performance.now();
    let mayHaveCommitted = false;
    try {
      const [, [clock]] = await Promise.all([
        query('begin isolation level read committed'),
        query<{ now: Date }>(
          `select now(), set_config('idle_in_transaction_session_timeout', $1, true), set_config('lock_timeout', $2, true)`,
          [`${idleLimitMs}`, waitForLock],
        ),
      ]);
      const result = await work({ query, queryVerbatim, now: (clock as { now: Date }).now });
      mayHaveCommitted = true;
      const { command } = await connection.query('commit').catch(classify);
      if (command === 'ROLLBACK') throw new Error('A statement failed unnoticed, so its transaction was rolled back.');
      return result;
    } catch (error) {
      await query('rollback').catch((lost: DatabaseUnavailable) => {
        throw !mayHaveCommitted && performance.now() - beganAt >= idleLimitMs ? new CutOff(lost.cause as Error) : lost;
      });
      throw error;
    }
  }

  #queriesOn(connection: Connection): Omit<Transaction, 'now'> {
    async function queryVerbatim<Row>(sql: string, parameters?: unknown[]): Promise<Row[]> {
      const { rows } = await connection.query(sql, parameters).catch(classify);
      return rows as Row[];
    }
    return { queryVerbatim, query: (sql, parameters) => queryVerbatim(inNamespace(this.namespace, sql), parameters) };
  }

  async #connected<Result>(work: (connection: Connection) => Promise<Result>): Promise<Result> {
    const connection = await this.#driver.connect().catch(classify);
    let broken = false;
    try {
      return await work(connection);
    } catch (error) {
      broken = error instanceof DatabaseUnavailable;
      throw error;
    } finally {
      connection.release(broken);
    }
  }
}
