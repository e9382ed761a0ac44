import type { Database } from '../store/database/database.js';
import { claimRestart } from '../store/recovery/restarts.js';
import { needsRemaking, relayState } from '../store/relay/state.js';
import type { Connect } from './connect.js';

export interface Restart {
  /** How many in a row, with this one. */
  restarts: number;
  cause?: string;
}

/**
 * Connect leaves a failed task failed. Any number of processes may call this, and one at a time restarts it.
 * A connector that somebody has paused or stopped is left alone, and so is one whose slot is lost.
 */
export async function restartIfFailed(db: Database, connect: Connect): Promise<Restart | undefined> {
  const { relay, slot } = await relayState(db);
  if (relay !== 'debezium' || needsRemaking(slot)) return undefined;
  const { phase, reason } = await connect.state(db.namespace);
  const restarts = phase === 'failed' ? await claimRestart(db) : undefined;
  if (restarts === undefined) return undefined;
  await connect.restartFailed(db.namespace);
  return { restarts, cause: reason };
}
