import type { Queries } from '../database/database.js';
import { allIsWell } from './state.js';

// What is known to be done. A repair goes back only so far. It is noted only while all is well: after a restore, Kafka
// tells of a future that this database has not seen.

/** The next offset that a group will read in one partition. */
export interface Position {
  topic: string;
  partition: number;
  offset: number;
}

export interface Bookmarks {
  relayedThrough: string;
  /** By group. */
  readThrough: Record<string, Position[] | undefined>;
}

export async function readBookmarks(db: Queries): Promise<Bookmarks> {
  const [row] = await db.query<Bookmarks>(
    'select relayed_through::text as "relayedThrough", read_through as "readThrough" from caseline.recovery',
  );
  return row as Bookmarks;
}

export async function noteRelayed(db: Queries, seq: string): Promise<void> {
  await db.query(`update caseline.recovery set relayed_through = $1 where relayed_through < $1 and ${allIsWell}`, [
    seq,
  ]);
}

export async function noteRead(db: Queries, positions: Bookmarks['readThrough']): Promise<void> {
  await db.query(
    `update caseline.recovery set read_through = read_through || $1::jsonb
     where read_through <> read_through || $1::jsonb and ${allIsWell}`,
    [JSON.stringify(positions)],
  );
}
