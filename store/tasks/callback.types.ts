/** The PostgreSQL transaction that stores a task's result. */
export interface ResultTransaction {
  /** Runs one statement, with `$1`, `$2`, … for the parameters, and returns its rows. */
  query<Row = Record<string, unknown>>(sql: string, parameters?: unknown[]): Promise<Row[]>;
}

/** What it writes through `tx` is committed exactly once, with the result. It should do nothing else, and has 2 seconds. */
export type Callback = (tx: ResultTransaction) => unknown;
