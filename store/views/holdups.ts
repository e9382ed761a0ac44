import type { Static } from 'typebox';
import { type CaseState, subscriptionsOf } from '../../engine/index.js';
import type { Queries } from '../database/database.js';
import { possibleHolders } from '../health/work.js';
import type { ParkedRow } from '../lock/parked-rows.js';
import { caseInSight, type Sight } from '../rights/sight.js';
import type { LockOfCase, ParkedOfCase, TimerOfCase } from '../shapes/cases.js';
import { type TaskRow, taskColumns } from '../tasks/task-rows.js';
import { lockViewOf, parkedViewOf } from './cases.js';
import { type Page, type Paging, pageOf, readPage } from './page.js';

// What a case shows of its lock, its parked commands and its timers, over all cases.

interface Filter extends Paging {
  caseId?: string;
  /** Locked, parked or due before this time. */
  before?: string;
}

/** The condition, whose parameters are the first. */
function matching(sight: Sight, time: string, { caseId, before }: Filter) {
  const parameters: unknown[] = [caseId, before];
  const condition = `($1::uuid is null or case_id = $1) and ${time} < coalesce($2::timestamptz, 'infinity')
    and ${caseInSight(sight, 'case_id', parameters)}`;
  return { condition, parameters };
}

export async function listLocks(db: Queries, sight: Sight, filter: Filter): Promise<Page<Static<typeof LockOfCase>>> {
  const { condition, parameters } = matching(sight, 'locked_at', filter);
  const holders = filter.caseId
    ? 'true'
    : `id = any(array(select id from ${possibleHolders} where locked_at is not null))`;
  const sql = `caseline.tasks where ${holders} and ${condition}`;
  const { items, next } = await readPage<TaskRow>(db, taskColumns, { sql, parameters }, 'oldest first', filter);
  return { items: items.map((task) => ({ caseId: task.caseId, ...lockViewOf(task) })), next };
}

export async function listParked(
  db: Queries,
  sight: Sight,
  filter: Filter,
): Promise<Page<Static<typeof ParkedOfCase>>> {
  const { condition, parameters } = matching(sight, 'parked_at', filter);
  const { items, next } = await readPage<ParkedRow & { id: string }>(
    db,
    'id, command, reason, parked_at as "parkedAt"',
    { sql: `caseline.parked_commands where ${condition}`, parameters },
    'oldest first',
    filter,
  );
  return { items: items.map((row) => ({ caseId: row.command.caseId, ...parkedViewOf(row) })), next };
}

/** A time in milliseconds, a case and a token. */
export const timerCursorPattern = '^-?\\d{1,15}_[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}_\\d{1,9}$';

/** The soonest first. */
export async function listTimers(db: Queries, sight: Sight, filter: Filter): Promise<Page<Static<typeof TimerOfCase>>> {
  const { condition, parameters } = matching(sight, 'due_at', filter);
  const [ms, caseId, tokenId] = filter.cursor?.split('_').map((part) => `$${parameters.push(part)}`) ?? [];
  const beyond = `(due_at, case_id, token_id) > (to_timestamp(greatest(${ms}::float8, 0) / 1000), ${caseId}::uuid, ${tokenId}::int)`;
  const rows = await db.query<{ caseId: string; tokenId: number; dueAt: Date } & Pick<CaseState, 'process'>>(
    `select case_id as "caseId", token_id as "tokenId", due_at as "dueAt",
            (select jsonb_build_object('tokens', jsonb_path_query_array(
                      process, '$.tokens[*] ? (@.id == $id)', jsonb_build_object('id', token_id)))
             from caseline.cases where id = case_id) as process
     from caseline.timers where ${condition} and ${filter.cursor ? beyond : 'true'}
     order by due_at, case_id, token_id limit ${filter.limit + 1}`,
    parameters,
  );
  const { items, next } = pageOf(rows, filter, (row) => `${row.dueAt.getTime()}_${row.caseId}_${row.tokenId}`);
  return {
    items: items.map(({ caseId, dueAt, process }) => ({
      caseId,
      dueAt,
      elementId: subscriptionsOf({ process })[0]?.elementId ?? '',
    })),
    next,
  };
}
