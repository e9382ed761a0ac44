import type { Queries } from '../database/database.js';
import { ageOf } from './counting.js';

export interface ServerFacts {
  /** `max_slot_wal_keep_size`. Absent if there is no limit. */
  slotLimitBytes?: number;
  /** How far this machine's clock is ahead of PostgreSQL's, at the least. */
  clockSkewSeconds: number;
  /** The oldest that holds vacuum back. Other users' are seen only with the role `pg_read_all_stats`. */
  oldestTransaction?: { pid: number; ageSeconds: number };
}

export async function serverFacts(db: Queries): Promise<ServerFacts> {
  const asked = Date.now();
  const [row] = await db.query<{ slotLimitBytes: number; now: Date }>(
    `select pg_size_bytes(current_setting('max_slot_wal_keep_size'))::float8 as "slotLimitBytes", clock_timestamp() as now`,
  );
  const answered = Date.now();
  const { slotLimitBytes, now } = row as NonNullable<typeof row>;
  // The server read its clock at some moment in between, so a slow answer is not taken for skew.
  const nearest = Math.min(Math.max(now.getTime(), asked), answered);

  const [oldestTransaction] = await db.query<{ pid: number; ageSeconds: number }>(
    `select pid, ${ageOf('xact_start')} as "ageSeconds" from pg_stat_activity
     where datname = current_database() and backend_type = 'client backend' and pid <> pg_backend_pid()
       and xact_start is not null and (backend_xmin is not null or backend_xid is not null)
     order by xact_start limit 1`,
  );
  return {
    slotLimitBytes: slotLimitBytes < 0 ? undefined : slotLimitBytes,
    clockSkewSeconds: (nearest - now.getTime()) / 1000,
    oldestTransaction,
  };
}
