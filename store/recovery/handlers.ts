import type { Queries } from '../database/database.js';

/** A worker that has died does not renew its leases. */
export async function areHandlersAtWork(db: Queries): Promise<boolean> {
  const found = await db.query(
    `select from caseline.tasks where wake_at > now() and status = 'started' and spec ->> 'kind' = 'automatic' limit 1`,
  );
  return found.length > 0;
}
