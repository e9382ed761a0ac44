import { type Cycle, type Model, nextTimer, type StepContext, startTimersOf } from '../../engine/index.js';
import { changeCases } from '../cases/change-cases.js';
import { storableFailure } from '../cases/incidents.js';
import { addCase } from '../cases/start-case.js';
import { bySystem } from '../commands.js';
import type { Queries, Transaction } from '../database/database.js';
import { type Sight, typeInSight } from '../rights/sight.js';
import type { StartTimerView } from '../shapes/case-types.js';
import type { Store } from '../store.js';

/** The timer start event of a case type's latest version. */
export interface StartTimer {
  type: string;
  startId: string;
}

/**
 * A new version's timers take the place of the last one's. For a start event that both have, a time that is due stays
 * due, and one that has started its case does not start another.
 */
export async function replaceStartTimers(tx: Transaction, model: Model, context: StepContext): Promise<void> {
  const timers = startTimersOf(model, context).map((timer) => ({ ...timer, dueAt: new Date(timer.dueAt) }));
  await tx.query(
    `with added as (select * from jsonb_to_recordset($2::jsonb) as added ("startId" text, "dueAt" timestamptz, cycle jsonb)),
          dropped as (delete from caseline.start_timers where type = $1 and start_id not in (select "startId" from added))
     insert into caseline.start_timers as old (type, start_id, due_at, cycle) select $1, * from added
     on conflict (type, start_id) do update set cycle = excluded.cycle, failure = null, failed_at = null, due_at = case
       when old.due_at <= now() and excluded.cycle is not null then old.due_at
       when excluded.due_at is distinct from old.last_due_at then excluded.due_at end`,
    [model.id, JSON.stringify(timers)],
  );
}

const retryAfter = '5 seconds';

/** That of a paused case type stays due. */
export function findDueStartTimers({ db }: Store): Promise<StartTimer[]> {
  return db.query(
    `select type, start_id as "startId" from caseline.start_timers where due_at <= now()
       and (failed_at is null or failed_at <= now() - interval '${retryAfter}')
       and not exists (select from caseline.pauses where scope = 'case-type' and name = type and resumed_at is null)
     order by due_at`,
  );
}

/** The case and the timer's next time commit together, so each due time starts one case, however many schedulers run. */
export function fireStartTimer(store: Store, { type, startId }: StartTimer): Promise<void> {
  return changeCases(store, [], async (transaction) => {
    const { tx } = transaction;
    const [due] = await tx.query<{ cycle: Cycle | null; dueAt: Date }>(
      `select cycle, due_at as "dueAt" from caseline.start_timers
       where (type, start_id) = ($1, $2) and due_at <= now() for update skip locked`,
      [type, startId],
    );
    if (!due) return;
    const next = due.cycle && nextTimer(due.cycle, tx.now.getTime());
    await tx.query(
      `update caseline.start_timers set last_due_at = due_at, due_at = $3, failure = null, failed_at = null
       where (type, start_id) = ($1, $2)`,
      [type, startId, next ? new Date(next.dueAt).toISOString() : null],
    );
    await transaction.spans.resume('start case', { caseType: type, elementId: startId }, () =>
      addCase(transaction, bySystem(), { type, startId, dueAt: due.dueAt }),
    );
  });
}

/** There is no case to have an incident, so the timer's own row keeps the failure, until a case starts. */
export async function noteStartFailure({ db }: Store, { type, startId }: StartTimer, error: Error): Promise<void> {
  const failure = storableFailure({
    code: 'START_FAILED',
    message: `The timer start event "${startId}" cannot start a case of "${type}": ${error.message}`,
    fix: `Mend the cause, or deploy a version that starts. It is tried again every ${retryAfter}; pause the case type to stop that.`,
  });
  await db.query(
    `update caseline.start_timers set failure = $3::jsonb, failed_at = now()
     where (type, start_id) = ($1, $2) and due_at <= now()`,
    [type, startId, JSON.stringify(failure)],
  );
}

export function listStartTimers(db: Queries, sight: Sight): Promise<StartTimerView[]> {
  const parameters: unknown[] = [];
  return db.query(
    `select type, start_id as "elementId", due_at as "dueAt", failure, failed_at as "failedAt" from caseline.start_timers
     where ${typeInSight(sight, 'type', parameters)} order by type, start_id`,
    parameters,
  );
}
