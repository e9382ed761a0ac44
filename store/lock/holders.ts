import { areFellows, bearsOn, isErrandOf, type TokenId } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import { subscriptionsFor } from '../cases/triggers.js';
import { isHeld } from '../tasks/held-tasks.js';
import { isAutomatic, type TaskRow } from '../tasks/task-rows.js';

/** The tasks that hold the case's lock. Several are instances of a multi-instance, or an event and what it interrupts. */
export const holdersOf = (file: CaseFile): TaskRow[] => [...file.tasks.values()].filter((task) => task.lockedAt);

/** An event never takes a task from a person, nor a result that was accepted. Returns the task that it must wait for. */
export function shieldAgainst({ tasks, state }: CaseFile, eventId: TokenId): TaskRow | undefined {
  for (const task of tasks.values()) {
    if (isHeld(task) && bearsOn(state, eventId, task.tokenId)) return task;
  }
  return undefined;
}

/**
 * The task that keeps these tokens, which move together, from moving. A token passes the holders in other instances of
 * its multi-instance, an event those that it bears on, and a task's own errand that task.
 */
export function blockerOf(file: CaseFile, ...tokenIds: TokenId[]): TaskRow | undefined {
  const { state } = file;
  const passes = (id: TokenId, holder: TokenId) =>
    id === holder || bearsOn(state, id, holder) || areFellows(state, id, holder) || isErrandOf(state, id, holder);
  const shield = tokenIds.map((id) => shieldAgainst(file, id)).find((task) => task);
  return shield ?? holdersOf(file).find((holder) => !tokenIds.some((id) => passes(id, holder.tokenId)));
}

/** An inline task that must end before this task's result is applied, because its person asked for that first. */
export const errandOf = ({ tasks, state }: CaseFile, task: TaskRow): TaskRow | undefined =>
  isAutomatic(task)
    ? undefined
    : [...tasks.values()].find((other) => isAutomatic(other) && isErrandOf(state, other.tokenId, task.tokenId));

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
