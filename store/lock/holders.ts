import type { CaseFile } from '../cases/case-file.js';
import type { TaskRow } from '../tasks/task-rows.js';

/** The tasks that hold the case's lock. */
export const holdersOf = (file: CaseFile): TaskRow[] => [...file.tasks.values()].filter((task) => task.lockedAt);

/** The task that keeps this one from taking the lock. */
export function rivalOf(file: CaseFile, task: TaskRow): TaskRow | undefined {
  return task.spec.lock === 'none' || task.lockedAt ? undefined : holdersOf(file)[0];
}

/** For `putTask`, once the task is known to have no rival. */
export function withLock({ now }: CaseFile, { spec, lockedAt }: TaskRow): Pick<TaskRow, 'lockedAt'> {
  return { lockedAt: spec.lock === 'none' ? null : (lockedAt ?? now) };
}
