import type { Database, Queries } from '../database/database.js';
import { recoveryState } from '../recovery/state.js';
import { relayState } from '../relay/state.js';

/** Records of this topic are gone from Kafka, and may not have been read. Nothing is pruned until a recovery. */
export interface Loss {
  topic: string;
  cause: string;
  noticedAt: Date;
}

export interface RetentionState {
  losses: Loss[];
  /** The topics whose outbox rows are kept for our own group, which has not read what Kafka had by then. */
  unread: { topic: string; since: Date }[];
  /** Since when pruning has waited for the relay. Some seconds are usual. */
  unrelayedSince: Date | null;
  /** Whether a processor is looking after retention. */
  hasPruner: boolean;
  /** Cases that last changed up to this time may have been deleted. Every other case has all its history. */
  deletedThrough: Date | null;
}

/** What has been pruned, and what keeps the rest. It needs no Kafka. */
export async function retentionState(db: Database): Promise<RetentionState> {
  const [[row], losses, unread] = await db.snapshot((snapshot) => [
    snapshot.query<RetentionState>(
      `select (mark ->> 'at')::timestamptz as "unrelayedSince", (turn_ends_at > now()) is true as "hasPruner",
              deleted_through as "deletedThrough"
       from caseline.retention`,
    ),
    lossesOf(snapshot),
    snapshot.query<{ topic: string; since: Date }>(
      'select topic, marked_at as since from caseline.checkpoints where passed_at is null order by topic',
    ),
  ]);
  return { ...(row as RetentionState), losses, unread };
}

/** For how long pruning has waited for the relay or a group. */
export function pruningDelaySeconds({ unread, unrelayedSince }: RetentionState): number {
  const now = Date.now();
  return (now - Math.min(now, unrelayedSince?.getTime() ?? now, ...unread.map(({ since }) => since.getTime()))) / 1000;
}

export const lossesOf = (db: Queries): Promise<Loss[]> =>
  db.query(
    `select topic, loss as cause, lost_at as "noticedAt" from caseline.topic_watches where loss is not null order by topic`,
  );

/** While the pipeline needs repair, nobody can say what the repair will need. */
export async function isPruningHeld(db: Database): Promise<boolean> {
  const { relay, trouble } = await relayState(db);
  if (trouble || (await lossesOf(db)).length > 0) return true;
  return relay !== 'embedded' && (await recoveryState(db)).findings.length > 0;
}

/** Keeps every row until `resumePruning`. For the length of a recovery. */
export function holdPruning(db: Database, cause: string): Promise<void> {
  return db.transaction(async (tx) => {
    await tx.query('update caseline.retention set generation = generation + 1');
    await tx.query(
      `insert into caseline.topic_watches (topic, loss, lost_at) select name, $1, now() from caseline.topics
       on conflict (topic) do update set loss = excluded.loss, lost_at = excluded.lost_at where topic_watches.loss is null`,
      [cause],
    );
  });
}

/** Once the kept rows are owed to Kafka again. It ends every loss, and each row must be relayed and passed anew. */
export function resumePruning(db: Database): Promise<void> {
  return db.transaction(async (tx) => {
    await tx.query(
      `update caseline.retention
       set generation = generation + 1, recovered_at = now(), mark = null,
           checked_seq = (select coalesce(max(seq), 0) from caseline.outbox)`,
    );
    await tx.query('delete from caseline.topic_watches');
    await tx.query('delete from caseline.checkpoints');
  });
}
