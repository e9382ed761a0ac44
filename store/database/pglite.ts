import { setImmediate } from 'node:timers/promises';
import { arrayOids } from './columns.js';
import type { Connection, Driver } from './database.js';

const vacuumEveryMs = 60_000;

const opened = new Map<string, { driver: Promise<Driver>; users: number }>();

/**
 * PostgreSQL inside this process. PGlite lets a folder be opened twice, and loses rows. So the caller must hold the
 * folder against other processes, and in this one all who name it share one database, until the last has closed it.
 */
export async function pgliteDriver(folder?: string): Promise<Driver> {
  if (folder === undefined) return open();
  const shared = opened.get(folder) ?? { driver: open(folder), users: 0 };
  opened.set(folder, shared);
  shared.users++;
  const { connect, close } = await shared.driver;
  return {
    connect,
    async close() {
      if (--shared.users > 0) return;
      opened.delete(folder);
      await close();
    },
  };
}

async function open(folder?: string): Promise<Driver> {
  const { PGlite } = await import('@electric-sql/pglite');
  const pglite = await PGlite.create(folder);
  let lastTurn = Promise.resolve();
  // It sends bytes as they are, but would first try to spell them out as an array.
  for (const oid of arrayOids) {
    const spellOut = pglite.serializers[oid] as (value: unknown) => string;
    pglite.serializers[oid] = (value) => (Buffer.isBuffer(value) ? (value as unknown as string) : spellOut(value));
  }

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
