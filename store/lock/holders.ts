import { areFellows, bearsOn, type TokenId } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import { subscriptionsFor } from '../cases/triggers.js';
import { isAutomatic, type TaskRow } from '../tasks/task-rows.js';

/** The tasks that hold the case's lock. There are several only in the instances of a multi-instance. */
export const holdersOf = (file: CaseFile): TaskRow[] => [...file.tasks.values()].filter((task) => task.lockedAt);

/**
 * The task that keeps this token from moving. A token passes the holders in other instances of its multi-instance.
 * An event passes the automatic tasks that it bears on, but never a person, nor a result that was accepted.
 */
export function blockerOf({ tasks, state }: CaseFile, tokenId: TokenId): TaskRow | undefined {
  for (const task of tasks.values()) {
    const isProtected = task.status === 'completing' || (task.status === 'started' && !isAutomatic(task));
    if (task.tokenId === tokenId || !(task.lockedAt || isProtected)) continue;
    if (
      bearsOn(state, tokenId, task.tokenId) ? isProtected : task.lockedAt && !areFellows(state, tokenId, task.tokenId)
    ) {
      return task;
    }
  }
  return undefined;
}

/** The task that keeps this one from taking the lock. */
export function rivalOf(file: CaseFile, task: TaskRow): TaskRow | undefined {
  if (task.spec.lock === 'none' || task.lockedAt) return undefined;
  // Instances that kept joining the holders could put off their multi-instance's boundary event for ever.
  return blockerOf(file, task.tokenId) ?? (hasEventParked(file, task) ? holdersOf(file)[0] : undefined);
}

/** Whether an event that bears on this task is parked. */
export function hasEventParked(file: CaseFile, task: TaskRow): boolean {
  return [...file.parked].some(({ command }) =>
    subscriptionsFor(file, command.action).some(({ tokenId }) => bearsOn(file.state, tokenId, task.tokenId)),
  );
}

/** For `putTask`, once the task is known to have no rival. */
export function withLock({ now }: CaseFile, { spec, lockedAt }: TaskRow): Pick<TaskRow, 'lockedAt'> {
  return { lockedAt: spec.lock === 'none' ? null : (lockedAt ?? now) };
}
