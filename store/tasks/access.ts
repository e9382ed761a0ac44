import { type Caller, hasRole } from '../callers.js';
import type { CaseFile } from '../cases/case-file.js';
import { rivalOf } from '../lock/holders.js';
import { obstacleToWork } from '../lock/obstacles.js';
import { Refusal } from '../refusal.js';
import { unfinishedTask } from './lifecycle.js';
import { isForPeople, type TaskRow, type UserTask } from './task-rows.js';

// Who may do what with a user task. Each check throws a `Refusal`.

export function userTaskOf(file: CaseFile, taskId: string): UserTask {
  const task = unfinishedTask(file, taskId);
  if (isForPeople(task)) return task;
  throw new Refusal('TASK_NOT_FOR_PEOPLE', `Task "${task.elementId}" is automatic.`, 'A worker completes it.');
}

/** The assignee, if there is one; else the candidates, if there are any; else anyone. `workableBy` says the same in SQL. */
function mayWorkOn(caller: Caller, { assignee, spec }: UserTask): boolean {
  const { candidateUsers = [], candidateGroups = [] } = spec;
  if (hasRole(caller, 'admin')) return true;
  if (assignee !== null) return assignee === caller.user;
  if (candidateUsers.length + candidateGroups.length === 0) return true;
  return candidateUsers.includes(caller.user) || candidateGroups.some((group) => caller.groups.includes(group));
}

export const workableBy = (user: string, groups: string): string => `case
  when assignee is not null then assignee = ${user}
  when coalesce(spec -> 'candidateUsers', '[]') = '[]' and coalesce(spec -> 'candidateGroups', '[]') = '[]' then true
  else spec -> 'candidateUsers' ? ${user} or spec -> 'candidateGroups' ?| ${groups} end`;

export function checkMayWork(caller: Caller, task: UserTask): void {
  if (mayWorkOn(caller, task)) return;
  const cause = task.assignee === null ? `${caller.user} is no candidate for it` : `it is assigned to ${task.assignee}`;
  throw new Refusal('NOT_ALLOWED', `Task "${task.elementId}" is not yours: ${cause}.`, 'Have it assigned to you.');
}

/** To say who does a task and by when, as against doing it. */
export function checkMayManage(caller: Caller, task: UserTask): void {
  if (!hasRole(caller, 'operator') && task.owner !== caller.user) checkMayWork(caller, task);
}

export const isHeldBy = ({ user }: Caller, { status, holder }: TaskRow): boolean =>
  status === 'started' && holder === user;

export function checkNotStarted(task: TaskRow): void {
  if (task.status !== 'started') return;
  throw new Refusal(
    'TASK_STARTED',
    `Task "${task.elementId}" was started by ${task.holder}.`,
    'It opens again when they release it or their lease ends. If that is you, renew the lease to get its data.',
    { holder: task.holder },
  );
}

export function checkHeldBy(caller: Caller, task: TaskRow): void {
  if (isHeldBy(caller, task)) return;
  checkNotStarted(task);
  throw new Refusal(
    'TASK_NOT_STARTED',
    `Task "${task.elementId}" is not started, or its lease has ended.`,
    'Start it.',
  );
}

/** That the caller can take the task, and with it the case's lock, at this moment. */
export function checkMayTake(file: CaseFile, caller: Caller, task: UserTask): void {
  checkMayWork(caller, task);
  checkNotStarted(task);
  const obstacle = obstacleToWork(file, task);
  if (!obstacle) return;
  const rival = rivalOf(file, task);
  if (obstacle.reason === 'CASE_LOCKED' && rival) throw caseLocked(rival);
  const cause = obstacle.pause ? `${obstacle.pause.pausedBy} paused its type` : `${file.row.pausedBy} paused it`;
  throw new Refusal('CASE_PAUSED', `Nobody can take a task in this case: ${cause}.`, 'Ask an operator to resume it.');
}

function caseLocked(rival: TaskRow): Refusal {
  const { id, elementId, holder, status } = rival;
  const fix = isForPeople(rival) && status === 'started' ? 'Wait until they hand it in or release it.' : undefined;
  return new Refusal(
    'CASE_LOCKED',
    `The case is locked by task "${elementId}", which is ${status}${holder ? ` and held by ${holder}` : ''}.`,
    fix ?? (status === 'failed' ? 'An operator must mend its incident, or unlock the case.' : 'Try again shortly.'),
    { holder, taskId: id, elementId },
  );
}
