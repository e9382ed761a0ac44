import type { Queries } from '../database/database.js';

const firstPauseSeconds = 5;
const longestPauseSeconds = 120;

/**
 * Lets one process restart the connector, and holds all others off for a pause that doubles with each restart in a row.
 * Returns how many that makes, or nothing if it is too soon.
 */
export async function claimRestart(db: Queries): Promise<number | undefined> {
  const earlier = `case when restart_at < now() - $2 * interval '1 second' then 0 else restarts end`;
  const [claimed] = await db.query<{ restarts: number }>(
    `update caseline.recovery
     set restarts = ${earlier} + 1, restart_at = now() + least($1 * 2 ^ least(${earlier}, 16), $2) * interval '1 second'
     where restart_at <= now() and findings = '[]'
     returning restarts`,
    [firstPauseSeconds, longestPauseSeconds],
  );
  return claimed?.restarts;
}
