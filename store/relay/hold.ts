import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '../database/database.js';

/** A holder that dies lets go by itself. */
const holdLasts = '10 seconds';
const renewEveryMs = 1000;

/** Runs `work` while no process sends. Afterwards each looks at Kafka's topics afresh, so `work` may change them. */
export async function whilePollerHeld<Result>(db: Database, work: () => Promise<Result>): Promise<Result> {
  const hold = () => db.query('update caseline.relay set held_until = now() + $1::interval', [holdLasts]);
  let renewed: Promise<unknown> = Promise.resolve();
  await hold();
  const renewing = setInterval(() => {
    renewed = renewed.then(hold).catch(() => {});
  }, renewEveryMs);
  try {
    while ((await db.query('select from caseline.relay where turn_ends_at > now()')).length > 0) await sleep(20);
    await db.query('update caseline.relay set generation = generation + 1');
    return await work();
  } finally {
    clearInterval(renewing);
    await renewed;
    await db.query('update caseline.relay set held_until = null, sent_at = now()');
  }
}
