import { type Cycle, type Model, nextTimer, type StepContext, startTimersOf } from '../engine/index.js';
import { changeCases } from './cases/change-cases.js';
import { startCase } from './cases/start-case.js';
import { automaticUser } from './commands.js';
import type { Transaction } from './database/database.js';
import type { Store } from './store.js';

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
     on conflict (type, start_id) do update set cycle = excluded.cycle, due_at = case
       when old.due_at <= now() and excluded.cycle is not null then old.due_at
       when excluded.due_at is distinct from old.last_due_at then excluded.due_at end`,
    [model.id, JSON.stringify(timers)],
  );
}

/** That of a paused case type stays due. */
export function findDueStartTimers({ db }: Store): Promise<StartTimer[]> {
  return db.query(
    `select type, start_id as "startId" from caseline.start_timers where due_at <= now()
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
      'update caseline.start_timers set last_due_at = due_at, due_at = $3 where (type, start_id) = ($1, $2)',
      [type, startId, next ? new Date(next.dueAt).toISOString() : null],
    );
    await startCase({ actor: automaticUser, lane: 'normal' }, { type, dueAt: due.dueAt }, startId).perform(transaction);
  });
}
