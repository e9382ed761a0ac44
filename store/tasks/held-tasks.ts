import { isInPhase, type TokenId } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import { adopt, decide } from '../cases/run-engine.js';
import type { ActionOf, Cause } from '../commands.js';
import { park } from '../lock/parking.js';
import type { TaskRow } from './task-rows.js';

// Only the store knows who has a task. A phase does not withdraw one that is held, and must be told when it no longer is.

/** A person has started it, or its result is accepted. */
export const isHeld = ({ status, spec }: Pick<TaskRow, 'status' | 'spec'>): boolean =>
  status === 'completing' || (status === 'started' && spec.kind === 'user');

export const heldAmong = (tasks: Iterable<TaskRow>): Set<TokenId> =>
  new Set([...tasks].filter(isHeld).map(({ tokenId }) => tokenId));

/** Call it before the task is offered again. The review takes its turn among what has waited for the task's lock. */
export function noteLettingGo(file: CaseFile, actor: string, task: TaskRow): void {
  if (!isHeld(task) || !isInPhase(file.state, task.tokenId)) return;
  const isDue = [...file.parked].some(
    ({ command: { action } }) => action.type === 'ReviewPhases' && action.taskId === task.id,
  );
  if (isDue) return;
  park(file, file.command({ actor, lane: 'normal' }, { type: 'ReviewPhases', taskId: task.id }), {
    reason: 'CASE_LOCKED',
  });
}

/** If the task is held again, the review is left to the end of that. */
export function reviewPhases(file: CaseFile, cause: Cause, { taskId }: ActionOf<'ReviewPhases'>): void {
  const task = file.tasks.get(taskId);
  if (task && !isHeld(task)) adopt(file, cause, decide(file, { type: 'ReleaseTask', tokenId: task.tokenId }));
}
