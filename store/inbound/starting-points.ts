import type { Queries } from '../database/database.js';

export interface StartingPoint {
  /** The first offset to read, by partition. A partition that is not here is read from its beginning. */
  offsets: Record<number, string>;
  settledAt: Date;
}

interface Reader {
  group: string;
  topic: string;
  from: string;
}

export async function startingPointOf(db: Queries, { group, topic, from }: Reader): Promise<StartingPoint | undefined> {
  const [found] = await db.query<StartingPoint>(
    `select offsets, settled_at as "settledAt" from caseline.starting_points
     where (consumer_group, topic, asked) = ($1, $2, $3)`,
    [group, topic, from],
  );
  return found;
}

/** Returns the one that was kept first, which may be another process's. */
export async function keepStartingPoint(
  db: Queries,
  reader: Reader,
  offsets: StartingPoint['offsets'],
): Promise<StartingPoint> {
  await db.query(
    `insert into caseline.starting_points (consumer_group, topic, asked, offsets, settled_at)
     values ($1, $2, $3, $4, now()) on conflict do nothing`,
    [reader.group, reader.topic, reader.from, JSON.stringify(offsets)],
  );
  return (await startingPointOf(db, reader)) as StartingPoint;
}
