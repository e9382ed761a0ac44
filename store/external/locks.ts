import type { Call } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import { rivalOf } from '../lock/holders.js';
import { obstacleToWork } from '../lock/obstacles.js';
import { Refusal } from '../refusal.js';
import { onCase, type Request } from '../requests.js';
import { claim } from '../tasks/claims.js';
import { offerTask } from '../tasks/lifecycle.js';
import { returnTask } from '../tasks/results.js';
import { lapseLease } from '../tasks/retries.js';
import { type AutomaticTask, needsWork, type TaskRow } from '../tasks/task-rows.js';
import type { Worker } from './external.types.js';
import { isFetchable, isForFetching } from './offers.js';

// What Camunda calls a task's lock is its lease here. Only its length, and who renews it, are the worker's.

/** The task that a worker's request is about. */
export interface Errand {
  caseId: string;
  taskId: string;
  worker: Worker;
}

/** Once it is known to have no obstacle. */
export function lockFor(file: CaseFile, task: AutomaticTask, { id, user }: Worker, lockMs: number): Call {
  const { work } = claim(file, task, id, { wakeAt: file.inMs(lockMs), external: { ...task.external, user } });
  return (work as { call: Call }).call;
}

/** Also once its lock has expired, until another worker has it. */
export const isWith = ({ id, user }: Worker, { holder, external }: Pick<TaskRow, 'holder' | 'external'>): boolean =>
  holder === id && external?.user === user;

export function externalTaskOf(file: CaseFile, taskId: string): AutomaticTask {
  const task = file.tasks.get(taskId);
  if (task && isForFetching(task) && needsWork(task)) return task;
  throw new Refusal(
    'TASK_NOT_FOUND',
    `External task with id ${taskId} does not exist.`,
    'It may have been completed or cancelled meanwhile. Fetch the next.',
  );
}

/** Refuses a worker whose result would not count. One that is only late may go on, if its task has kept the case's lock. */
export function checkHeldBy(worker: Worker, file: CaseFile, task: AutomaticTask): void {
  if (!isWith(worker, task)) throw notTheirs(worker, task);
  const hasCase = (task.lockedAt !== null || task.spec.lock === 'none') && !rivalOf(file, task);
  if (task.status !== 'started' && !hasCase) throw expired(task);
}

export function lockTask({ caseId, taskId, worker }: Errand, lockMs: number): Request<null> {
  return onCase(caseId, (file) => {
    const task = externalTaskOf(file, taskId);
    const isStarted = task.status === 'started';
    if (isStarted && isWith(worker, task)) return renew(file, task, lockMs);
    const isAbandoned = isStarted && task.external !== null && hasExpired(file, task);
    if (isStarted && !isAbandoned) throw notTheirs(worker, task);
    // One that was fetched before may be on its way to being found unserved again.
    const isFree = isAbandoned || isFetchable(task) || (task.status === 'open' && task.external !== null);
    const holdUp = isFree ? obstacleToWork(file, task)?.reason : task.status;
    if (holdUp) {
      const message = `External task ${taskId} cannot be locked now (${holdUp}).`;
      throw new Refusal('TASK_NOT_OPEN', message, 'Wait for it with fetchAndLock.');
    }
    if (isAbandoned) lapseLease(file, task);
    lockFor(file, task, worker, lockMs);
    return null;
  });
}

export function extendLock({ caseId, taskId, worker }: Errand, lockMs: number): Request<null> {
  return onCase(caseId, (file) => {
    const task = externalTaskOf(file, taskId);
    if (!isWith(worker, task)) throw notTheirs(worker, task);
    if (task.status !== 'started' || hasExpired(file, task)) throw expired(task);
    return renew(file, task, lockMs);
  });
}

/** The request names no worker, so any of that user's may ask. As in Camunda, it also ends the delay after a failure. */
export function unlockTask(user: string, { caseId, taskId }: Omit<Errand, 'worker'>): Request<null> {
  return onCase(caseId, (file) => {
    const task = externalTaskOf(file, taskId);
    if (task.holder === null && task.status !== 'retrying') return null;
    if (task.external?.user !== user) {
      const message = `External task ${taskId} was not fetched by ${user}.`;
      throw new Refusal('NOT_ALLOWED', message, 'An operator can reopen it.');
    }
    if (task.status === 'started') returnTask(file, task);
    else if (task.status === 'retrying') offerTask(file, task);
    else file.putTask(task, { holder: null });
    return null;
  });
}

function renew(file: CaseFile, task: TaskRow, lockMs: number): null {
  file.putTask(task, { wakeAt: file.inMs(lockMs) });
  return null;
}

const hasExpired = ({ now }: CaseFile, { wakeAt }: TaskRow): boolean => wakeAt !== null && wakeAt <= now;

function notTheirs(worker: Worker, { id, holder }: TaskRow): Refusal {
  const other = holder === worker.id ? 'a worker of that id that signed in as another user' : `worker '${holder}'`;
  return new Refusal(
    'TASK_NOT_STARTED',
    `External task ${id} is not locked by worker '${worker.id}'. ${holder === null ? 'Nobody has locked it' : `It is locked by ${other}`}.`,
    'Leave it to whoever fetches it. If its lock expired, ask for a longer lockDuration, or extend the lock in time.',
  );
}

const expired = ({ id }: TaskRow): Refusal =>
  new Refusal(
    'LEASE_NOT_RENEWABLE',
    `The lock of external task ${id} has expired.`,
    'Fetch it or lock it again. Ask for a longer lockDuration, or extend the lock in time.',
  );
