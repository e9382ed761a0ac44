import type { Queries } from '../database/database.js';

/** Read it after locking the cases, so that it never falls from one event of a case to the next. */
export const currentEpoch = (db: Queries): Promise<number> => epochFrom(db, 'select value from caseline.epoch');

/** Takes the time: a restored database does not know of later epochs, and the topic may have dropped their records. */
export const raiseEpoch = (db: Queries): Promise<number> =>
  epochFrom(
    db,
    'update caseline.epoch set value = greatest(value + 1, extract(epoch from now()) * 1000) returning value',
  );

async function epochFrom(db: Queries, sql: string): Promise<number> {
  const [row] = await db.query<{ value: string }>(sql);
  return Number(row?.value);
}
