import pg from 'pg';
import type { Connection, Driver } from './database.js';

export function postgresDriver(url: string, poolSize: number): Driver {
  // With this flag `sslmode` means to pg what it means to psql and to Debezium.
  const connectionUrl = new URL(url);
  connectionUrl.searchParams.set('uselibpqcompat', 'true');

  const pool = new pg.Pool({
    connectionString: connectionUrl.href,
    max: poolSize,
    pipeline: true,
    application_name: 'caseline',
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
  });
  // A broken connection also fails its next statement, which is where it is handled. Unheard, it would end the process.
  const ignore = (): void => {};
  pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));

  async function connect(): Promise<Connection> {
    const client = await pool.connect();
    const { stream } = client.connection;
    return {
      query(sql, parameters) {
        // Statements that are started together leave in one write, and wake the server once.
        stream.cork();
        process.nextTick(() => stream.uncork());
        return client.query(sql, parameters);
      },
      release: (broken) => client.release(broken),
    };
  }

  return { connect, close: () => pool.end() };
}
