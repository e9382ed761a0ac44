import { areFellows, bearsOn, type TokenId } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import { subscriptionsFor } from '../cases/triggers.js';
import { isAutomatic, type TaskRow } from '../tasks/task-rows.js';

/** The tasks that hold the case's lock. Several are instances of a multi-instance, or an event and what it interrupts. */
export const holdersOf = (file: CaseFile): TaskRow[] => [...file.tasks.values()].filter((task) => task.lockedAt);

/** An event never takes a task from a person, nor a result that was accepted. Returns the task that it must wait for. */
export function shieldAgainst({ tasks, state }: CaseFile, eventId: TokenId): TaskRow | undefined {
  for (const task of tasks.values()) {
    const isShielded = task.status === 'completing' || (task.status === 'started' && !isAutomatic(task));
    if (isShielded && bearsOn(state, eventId, task.tokenId)) return task;
  }
  return undefined;
}

/**
 * The task that keeps this token from moving. A token passes the holders in other instances of its multi-instance,
 * and an event passes those that it bears on.
 */
export function blockerOf(file: CaseFile, tokenId: TokenId): TaskRow | undefined {
  const { state } = file;
  const isPassed = (holder: TokenId) =>
    holder === tokenId || bearsOn(state, tokenId, holder) || areFellows(state, tokenId, holder);
  return shieldAgainst(file, tokenId) ?? holdersOf(file).find((holder) => !isPassed(holder.tokenId));
}

/** The task that keeps this one from being worked on. An inline one may be an event that needs a listener's handler. */
export function rivalOf(file: CaseFile, task: TaskRow): TaskRow | undefined {
  if (task.spec.lock === 'none' || task.lockedAt) return shieldAgainst(file, task.tokenId);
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
