import { type TaskFields, traitsOf } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import { adopt, decide } from '../cases/run-engine.js';
import type { ActionOf, Cause } from '../commands.js';
import { submit } from '../lock/parking.js';
import { dateOf, unfinishedTask } from './lifecycle.js';
import { isForPeople, type TaskRow } from './task-rows.js';
import { aboutTask } from './task-steps.js';

// A user task lives in its row, and its listeners in the engine. Each side tells the other what it has changed.

/** Listeners may write to the dossier, so they wait for the lock like any command. */
export function tellListeners(file: CaseFile, actor: string, task: TaskRow): void {
  if (!traitsOf(file.at(task)).hasListeners) return;
  submit(file, file.command({ actor, lane: 'normal' }, { type: 'RunTaskListeners', taskId: task.id }));
}

export function runTaskListeners(file: CaseFile, cause: Cause, { taskId }: ActionOf<'RunTaskListeners'>): void {
  const { tokenId, assignee, dueAt, followUpAt } = unfinishedTask(file, taskId);
  const changes = { assignee, dueAt: dueAt?.getTime() ?? null, followUpAt: followUpAt?.getTime() ?? null };
  adopt(file, cause, decide(file, { type: 'ChangeTask', tokenId, changes }));
}

export function takeListenersChanges(file: CaseFile, cause: Cause, task: TaskRow, changes: Partial<TaskFields>): void {
  if (!isForPeople(task)) return;
  const {
    name = task.name,
    assignee = task.assignee,
    dueAt,
    followUpAt,
    priority = task.spec.priority,
    ...candidates
  } = changes;
  file.putTask(task, {
    name,
    assignee,
    spec: { ...task.spec, ...candidates, priority: priority ?? undefined },
    ...(dueAt !== undefined && { dueAt: dateOf(dueAt) }),
    ...(followUpAt !== undefined && { followUpAt: dateOf(followUpAt) }),
  });
  file.record(cause, { type: 'TaskChanged', ...aboutTask(task), assignee: assignee ?? undefined });
}
