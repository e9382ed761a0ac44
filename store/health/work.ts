import type { Queries } from '../database/database.js';
import { pausesInForce } from '../lock/pauses.js';
import { awaitsFetch, inBacklog } from '../tasks/conditions.js';
import { ageOf, countLimit, countOf } from './counting.js';

export const lockHolders = ['person', 'handler', 'reply', 'incident'] as const;

export interface OldestLock {
  holder: (typeof lockHolders)[number];
  caseId: string;
  ageSeconds: number;
}

type CountByType = { taskType: string; count: number };

/** What waits for a person or a process. No count goes beyond `countLimit`. */
export interface WorkFacts {
  incidents: number;
  deadLetters: number;
  unservedTasks: CountByType[];
  /** Those that wait to be fetched. */
  externalTasks: CountByType[];
  overdueTimers: { count: number; oldestSeconds: number };
  /** Timer start events that cannot start their case. */
  failedStarts: { message: string }[];
  oldestLocks: OldestLock[];
  pauses: { scope: string; name: string; pausedBy: string; pausedAt: Date }[];
}

/** A timer that has only just come due is not late. */
const overdue = `caseline.timers where due_at < now() - interval '5 seconds'`;
const openIncidents = 'caseline.incidents where resolved_at is null';

/** Each `order by` keeps PostgreSQL to the index. It would rather scan a table in which it hopes to find rows soon. */
export async function workFacts(db: Queries): Promise<WorkFacts> {
  const [counts] = await db.query<Pick<WorkFacts, 'incidents' | 'deadLetters' | 'overdueTimers'>>(
    `select ${countOf(`${openIncidents} order by id`)} as incidents,
            ${countOf(`caseline.dead_letters where status = 'open' order by position`)} as "deadLetters",
            json_build_object(
              'count', ${countOf(`${overdue} order by due_at`)},
              'oldestSeconds', coalesce((select ${ageOf('min(due_at)')} from ${overdue}), 0)) as "overdueTimers"`,
  );
  const pauses = await pausesInForce(db);
  return {
    ...(counts as NonNullable<typeof counts>),
    unservedTasks: await countByType(db, `status = 'unserved'`),
    externalTasks: await countByType(db, awaitsFetch),
    failedStarts: await db.query(
      `select failure ->> 'message' as message from caseline.start_timers where failure is not null`,
    ),
    oldestLocks: await oldestLocks(db),
    pauses: pauses.map(({ scope, name, pausedBy, pausedAt }) => ({ scope, name, pausedBy, pausedAt })),
  };
}

function countByType(db: Queries, condition: string): Promise<CountByType[]> {
  return db.query(
    `select "taskType", count(*)::int from (
       select spec ->> 'taskType' as "taskType" from caseline.tasks where ${condition} order by 1 limit ${countLimit}
     ) as waiting group by 1 order by 2 desc, 1`,
  );
}

/**
 * An index on `locked_at` would cost every claim a write. But whatever holds a lock has a lease or a delay, or is in
 * the backlog, unserved or failed, and each of those has an index already. Beyond the limit a holder can be missed.
 */
export const possibleHolders = `(${[
  among('wake_at is not null', 'wake_at'),
  among(inBacklog, 'lane desc'),
  among(`status = 'unserved'`, `spec ->> 'taskType'`),
  among(`id = any(array(select task_id from ${openIncidents} order by id limit ${countLimit}))`, 'id'),
].join(' union all ')}) as candidates`;

function among(condition: string, order: string): string {
  return `(select id, case_id, status, spec, locked_at from caseline.tasks where ${condition} order by ${order} limit ${countLimit})`;
}

function oldestLocks(db: Queries): Promise<OldestLock[]> {
  return db.query(
    `select distinct on (holder)
            case when status = 'failed' then 'incident' when status = 'awaiting' then 'reply'
                 when spec ->> 'kind' = 'automatic' then 'handler' else 'person' end as holder,
            case_id as "caseId", ${ageOf('locked_at')} as "ageSeconds"
     from ${possibleHolders}
     where locked_at is not null order by holder, locked_at`,
  );
}
