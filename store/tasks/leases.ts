import type { Store } from '../store.js';
import type { Attempt } from './claims.js';

/** Extends the leases of these attempts, and returns those that are no longer the task's current one. */
export async function renewLeases<Held extends Attempt>({ db, policy }: Store, attempts: Held[]): Promise<Held[]> {
  const held = await db.query<{ id: string; attempt: number }>(
    `with held as (
       select id, attempt from caseline.tasks
       join unnest($1::uuid[], $2::int[]) as mine (id, attempt) using (id, attempt)
       where status = 'started'
     ), renewed as (
       update caseline.tasks set wake_at = now() + $3 * interval '1 millisecond'
       -- This holds no case's lock, so it must not wait for a task's: the next renewal will catch up.
       where id in (select id from caseline.tasks join held using (id, attempt)
                    where status = 'started' for update of tasks skip locked)
     )
     select id, attempt from held`,
    [attempts.map(({ taskId }) => taskId), attempts.map(({ attempt }) => attempt), policy.workerLeaseMs],
  );
  const current = new Map(held.map(({ id, attempt }) => [id, attempt]));
  return attempts.filter(({ taskId, attempt }) => current.get(taskId) !== attempt);
}
