import { setImmediate } from 'node:timers/promises';
import type { Connection, Driver } from './database.js';

const vacuumEveryMs = 60_000;

/** PostgreSQL inside this process. The caller must hold the folder: PGlite lets two processes open it, and loses rows. */
export async function pgliteDriver(folder?: string): Promise<Driver> {
  const { PGlite } = await import('@electric-sql/pglite');
  const pglite = await PGlite.create(folder);
  let lastTurn = Promise.resolve();

  /** PGlite has one session, so its users take turns. */
  async function connect(): Promise<Connection> {
    const previousTurn = lastTurn;
    let release!: () => void;
    lastTurn = new Promise((resolve) => {
      release = resolve;
    });
    await previousTurn;
    // Its statements never wait for I/O, so a busy loop of them would shut out HTTP requests and timers.
    await setImmediate();
    return { query: (sql, parameters) => pglite.query(sql, parameters), release };
  }

  // It has no autovacuum either.
  const vacuum = setInterval(async () => {
    const connection = await connect();
    await connection.query('vacuum analyze').finally(() => connection.release(false));
  }, vacuumEveryMs).unref();

  async function close(): Promise<void> {
    clearInterval(vacuum);
    await connect();
    await pglite.close();
  }

  return { connect, close };
}
