import { type Variables, variablesOf } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import { changeCases } from '../cases/change-cases.js';
import type { Store } from '../store.js';
import { type AutomaticTask, isAutomatic } from './task-rows.js';

export interface TaskRef {
  caseId: string;
  taskId: string;
}

export interface Attempt extends TaskRef {
  attempt: number;
}

/** A task that one worker now has, with the data that it had at that moment. */
export interface Claim extends Attempt {
  taskType: string;
  elementId: string;
  caseType: string;
  businessKey: string | null;
  headers: Record<string, string>;
  variables: Variables;
}

export interface Claimant {
  name: string;
  serves(taskType: string): boolean;
}

/** The task's row is the worker's inbox: a repeated or stale record finds it taken, and yields no claim. */
export function claimTasks(store: Store, claimant: Claimant, refs: TaskRef[]): Promise<Claim[]> {
  const caseIds = refs.map((ref) => ref.caseId);
  return changeCases(store, caseIds, ({ files }) =>
    refs.flatMap(({ caseId, taskId }) => {
      const file = files.get(caseId);
      const task = file?.tasks.get(taskId);
      if (!file || !task || !isAutomatic(task) || (task.status !== 'open' && task.status !== 'unserved')) return [];
      if (claimant.serves(task.spec.taskType)) return claim(file, task, claimant.name);
      file.putTask(task, { status: 'unserved' });
      return [];
    }),
  );
}

function claim(file: CaseFile, task: AutomaticTask, holder: string): Claim {
  file.putTask(task, {
    status: 'started',
    attempt: task.attempt + 1,
    holder,
    wakeAt: file.inMs(file.policy.workerLeaseMs),
  });
  return {
    caseId: file.id,
    taskId: task.id,
    attempt: task.attempt,
    taskType: task.spec.taskType,
    elementId: task.elementId,
    caseType: file.row.type,
    businessKey: file.row.businessKey,
    headers: task.spec.headers ?? {},
    // A copy, because handlers may change what they are given, and two tasks of one case can be claimed together.
    variables: structuredClone(variablesOf(file.state, task.tokenId)),
  };
}

/** Tasks that some worker had no handler for. Sent through Kafka again, they would only reach that worker again. */
export function findUnserved({ db }: Store, pools: string[], taskTypes: string[], limit: number): Promise<TaskRef[]> {
  return db.query<TaskRef>(
    `select case_id as "caseId", id as "taskId" from caseline.tasks
     where status = 'unserved' and spec ->> 'taskType' = any($1::text[]) and spec ->> 'pool' = any($2::text[])
     limit $3`,
    [taskTypes, pools, limit],
  );
}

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
