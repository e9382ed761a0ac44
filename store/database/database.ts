import { CutOff, classify, DatabaseUnavailable, isConflict } from './errors.js';

/**
 * Runs SQL that names its tables as `caseline.cases`; the namespace's schema is put in that place.
 * Statements that are started together travel together, and run in the order in which they were started.
 */
export interface Queries {
  query<Row>(sql: Sql, parameters?: unknown[]): Promise<Row[]>;
}

export type Sql = string | { prepared: string };

/** For a statement that runs all the time, and whose best plan does not depend on its parameters. */
export const prepared = (sql: string): Sql => ({ prepared: sql });

export type Statement = [sql: Sql, parameters: unknown[]];

/** No statement if there are no rows. */
export const writing = <Row>(sql: Sql, rows: Row[], parametersOf: (rows: Row[]) => unknown[]): Statement[] =>
  rows.length > 0 ? [[sql, parametersOf(rows)]] : [];

/** For `jsonb_to_recordset`. */
export const asJson = (rows: unknown[]): string[] => [JSON.stringify(rows)];

export async function runAll(db: Queries, statements: Statement[]): Promise<void> {
  await Promise.all(statements.map(([sql, parameters]) => db.query(sql, parameters)));
}

export interface Transaction extends Queries {
  /** The database's clock when the transaction began. Processes do not trust their own. */
  readonly now: Date;
  /** For a user's SQL, in which `caseline.` means what it says. */
  queryVerbatim<Row>(sql: string, parameters?: unknown[]): Promise<Row[]>;
  /** These run last, and travel with the commit. */
  endWith(statements: Statement[]): void;
}

export interface Connection {
  query(sql: string, parameters?: unknown[], isPrepared?: boolean): Promise<{ rows: unknown[]; command?: string }>;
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

const settle = prepared(
  `select now(), set_config('idle_in_transaction_session_timeout', $1, true), set_config('lock_timeout', $2, true)`,
);

type Work<Opened, Result> = (tx: Transaction, opened: Opened) => Promise<Result>;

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

  query<Row>(sql: Sql, parameters?: unknown[]): Promise<Row[]> {
    return this.session((session) => session.query<Row>(sql, parameters));
  }

  /**
   * Runs `work` again if it loses a race with another transaction or is cut off, so `work` must leave nothing behind in
   * memory. The reads of `open` travel with the beginning, and `work` gets what they have found.
   */
  async transaction<Result, Opened = undefined>(
    work: Work<Opened, Result>,
    open?: (reads: Queries) => Promise<Opened>,
  ): Promise<Result> {
    let idleLimitMs = frozenAfterMs;
    for (let tries = 1; ; tries++) {
      try {
        return await this.#connected((connection) => this.#transact(connection, idleLimitMs, work, open));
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

  async #transact<Result, Opened>(
    connection: Connection,
    idleLimitMs: number,
    work: Work<Opened, Result>,
    open?: (reads: Queries) => Promise<Opened>,
  ): Promise<Result> {
    const queries = this.#queriesOn(connection);
    const { query } = queries;
    const beganAt = performance.now();
    const mayBeCutOff = () => performance.now() - beganAt >= idleLimitMs;
    const last: Statement[] = [];
    let commit: ReturnType<Connection['query']> | undefined;
    try {
      const [, [clock], opened] = await Promise.all([
        query('begin isolation level read committed'),
        query<{ now: Date }>(settle, [`${idleLimitMs}`, waitForLock]),
        open?.(queries),
      ]);
      const { now } = clock as { now: Date };
      const result = await work({ ...queries, now, endWith: (more) => void last.push(...more) }, opened as Opened);
      const written = runAll(queries, last);
      // Once the commit is sent, a lost connection no longer shows that nothing was committed.
      if (mayBeCutOff()) await written;
      commit = connection.query('commit').catch(classify);
      const [, { command }] = await Promise.all([written, commit]);
      if (command === 'ROLLBACK') throw new Error('A statement failed unnoticed, so its transaction was rolled back.');
      return result;
    } catch (error) {
      await (commit ?? query('rollback')).catch((lost: DatabaseUnavailable) => {
        throw !commit && mayBeCutOff() ? new CutOff(lost.cause as Error) : lost;
      });
      throw error;
    }
  }

  #queriesOn(connection: Connection): Pick<Transaction, 'query' | 'queryVerbatim'> {
    async function run<Row>(sql: string, parameters?: unknown[], isPrepared = false): Promise<Row[]> {
      const { rows } = await connection.query(sql, parameters, isPrepared).catch(classify);
      return rows as Row[];
    }
    return {
      queryVerbatim: (sql, parameters) => run(sql, parameters),
      query: (sql, parameters) =>
        typeof sql === 'string'
          ? run(inNamespace(this.namespace, sql), parameters)
          : run(inNamespace(this.namespace, sql.prepared), parameters, true),
    };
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
