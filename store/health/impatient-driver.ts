import type { Connection, Driver } from '../database/database.js';
import { postgresDriver } from '../database/postgres.js';

const statementLimitMs = 2000;
/** For a server that hangs, and so enforces no limit of its own. Its connection is dropped. */
const silenceLimitMs = 3000;

/**
 * For looking on, with a time limit on each statement. It has two connections of its own, one for a probe and one for
 * a scrape, so that a busy pool does not pass for an outage. They close when nobody looks.
 */
export function impatientDriver(databaseUrl: URL): Driver {
  const url = new URL(databaseUrl);
  url.searchParams.set('query_timeout', `${silenceLimitMs}`);
  const driver = postgresDriver(url.href, 2);

  async function connect(): Promise<Connection> {
    const { query, release } = await driver.connect();
    return {
      release,
      async query(sql, parameters) {
        // Each statement has a transaction of its own. One inside it would put two warnings in the server's log.
        if (/^(begin|commit)\b/.test(sql)) return { rows: [] };
        // Not a setting of the session, which a pooler would hand on to others.
        const [, , answer] = await Promise.all([
          query('begin read only'),
          query(`set local statement_timeout = ${statementLimitMs}`),
          query(sql, parameters),
          query('commit'),
        ]);
        return answer;
      },
    };
  }
  return { connect, close: driver.close };
}
