import { createHash } from 'node:crypto';
import pg from 'pg';
import type { Connection, Driver } from './database.js';

/** A plan that was made for a small table reads all of it, and PostgreSQL would keep it until the next analysis. */
const plansLastMs = 2000;

const names = new Map<string, string>();

function nameOf(sql: string): string {
  const name = names.get(sql) ?? createHash('sha256').update(sql).digest('base64url');
  names.set(sql, name);
  return name;
}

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
  const plannedAt = new WeakMap<pg.PoolClient, number>();

  async function connect(): Promise<Connection> {
    const client = await pool.connect();
    const { stream } = client.connection;
    const now = performance.now();
    let isStale = now - (plannedAt.get(client) ?? -plansLastMs) >= plansLastMs;
    return {
      query(text, values, isPrepared) {
        // Statements that are started together leave in one write, and wake the server once.
        stream.cork();
        process.nextTick(() => stream.uncork());
        if (isPrepared && isStale) {
          isStale = false;
          plannedAt.set(client, now);
          client.query('discard plans').catch(ignore);
        }
        return client.query({ text, values, name: isPrepared ? nameOf(text) : undefined });
      },
      release: (broken) => client.release(broken),
    };
  }

  return { connect, close: () => pool.end() };
}
