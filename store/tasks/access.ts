import type { CaseFile } from '../cases/case-file.js';
import { rivalOf } from '../lock/holders.js';
import { type Obstacle, obstacleToWork } from '../lock/obstacles.js';
import { Refusal } from '../refusal.js';
import { Access } from '../rights/access.js';
import { type Caller, isAdmin } from '../rights/callers.js';
import { guardedOf } from '../rights/sight.js';
import { names } from '../rights/task-sight.js';
import { unfinishedTask } from './lifecycle.js';
import { isForPeople, type TaskRow, type UserTask } from './task-rows.js';

// Who may do what with a user task of a locked case. Each check throws a `Refusal`.

export function userTaskOf(file: CaseFile, taskId: string): UserTask {
  const task = unfinishedTask(file, taskId);
  if (isForPeople(task)) return task;
  throw new Refusal('TASK_NOT_FOR_PEOPLE', `Task "${task.elementId}" is automatic.`, 'A worker completes it.');
}

const accessIn = ({ policy }: CaseFile, caller: Caller): Access => new Access(policy.grants, caller);

/** The assignee, if there is one; else the candidates, if there are any; else the staff of the case's type. */
function isMeantFor(file: CaseFile, caller: Caller, task: UserTask, right: 'work' | 'assign'): boolean {
  const { assignee, spec } = task;
  const { candidateUsers = [], candidateGroups = [] } = spec;
  if (isAdmin(caller) || names(caller, { assignee, candidateUsers, candidateGroups })) return true;
  const namesNobody = assignee === null && candidateUsers.length + candidateGroups.length === 0;
  return namesNobody && accessIn(file, caller).may(right, { type: file.row.type });
}

function notYours(caller: Caller, task: UserTask): Refusal {
  const cause = task.assignee === null ? `${caller.user} is no candidate for it` : `it is assigned to ${task.assignee}`;
  return new Refusal('NOT_ALLOWED', `Task "${task.elementId}" is not yours: ${cause}.`, 'Have it assigned to you.');
}

/** Asks for the right again: a batch's item runs long after its request was let in. */
export function checkMayWork(file: CaseFile, caller: Caller, task: UserTask): void {
  const access = accessIn(file, caller);
  if (!access.may('work', guardedOf(file.row))) throw access.refusal('work', 'on this task');
  if (!isMeantFor(file, caller, task, 'work')) throw notYours(caller, task);
}

/** To say who does a task and by when, as against doing it. */
export function checkMayManage(file: CaseFile, caller: Caller, task: UserTask): void {
  if (task.owner === caller.user || accessIn(file, caller).may('repair', { type: file.row.type })) return;
  if (!isMeantFor(file, caller, task, 'assign')) throw notYours(caller, task);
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
  checkMayWork(file, caller, task);
  checkNotStarted(task);
  const obstacle = obstacleToWork(file, task);
  if (!obstacle) return;
  if (!accessIn(file, caller).may('inspect', { type: file.row.type })) throw notJustNow(obstacle.reason);
  const rival = rivalOf(file, task);
  if (obstacle.reason === 'CASE_LOCKED' && rival) throw caseLocked(rival);
  throw casePaused(file, obstacle);
}

export function casePaused({ row }: CaseFile, { pause }: Obstacle): Refusal {
  const cause = pause ? `${pause.pausedBy} paused its type` : `${row.pausedBy} paused it`;
  return new Refusal('CASE_PAUSED', `Nobody can work on this case: ${cause}.`, 'Ask an operator to resume it.');
}

/** Does not say who or what is in the way. */
const notJustNow = (reason: string): Refusal =>
  reason === 'CASE_LOCKED'
    ? new Refusal(reason, 'Other work on the case is under way.', 'Try again later.')
    : new Refusal('CASE_PAUSED', 'The case is paused.', 'Try again later.');

export function caseLocked(rival: TaskRow): Refusal {
  const { id, elementId, holder, status } = rival;
  const fix = isForPeople(rival) && status === 'started' ? 'Wait until they hand it in or release it.' : undefined;
  return new Refusal(
    'CASE_LOCKED',
    `The case is locked by task "${elementId}", which is ${status}${holder ? ` and held by ${holder}` : ''}.`,
    fix ?? (status === 'failed' ? 'An operator must mend its incident, or unlock the case.' : 'Try again shortly.'),
    { holder, taskId: id, elementId },
  );
}
