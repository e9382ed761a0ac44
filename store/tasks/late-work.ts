import type { Place } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import { raiseIncident } from '../cases/incidents.js';
import { bySystem } from '../commands.js';
import type { Transaction } from '../database/database.js';
import type { Outcome } from './outcomes.js';
import type { TaskRow } from './task-rows.js';
import { placeOf } from './task-steps.js';

/** A task was cancelled, and its handler succeeded all the same. The model would never compensate what it did. */
export function reportLateWork(file: CaseFile, taskId: string, place: Place): void {
  const failure = {
    code: 'CANCELLED_TASK_SUCCEEDED',
    message: `Task "${place.elementId}" was cancelled, but its handler succeeded. Its compensation handler will not run.`,
    fix: "Undo its effects by hand; the task's id was the handler's key. Then retry the incident, which closes it.",
  };
  raiseIncident(file, bySystem(), { ...place, taskId, failure });
}

/** For an outcome that came after its task had ended. Reports once, however many say the same. */
export async function reportIfCancelled(
  tx: Transaction,
  file: CaseFile,
  taskId: string,
  outcome: Outcome,
): Promise<void> {
  if (outcome.kind !== 'completed' || Array.isArray(outcome.result) || outcome.result.error) return;
  const [task] = await tx.query<Pick<TaskRow, 'elementId' | 'modelKey'>>(
    `update caseline.tasks set is_compensable = false
     where id = $1 and status = 'cancelled' and is_compensable
     returning element_id as "elementId", model_key as "modelKey"`,
    [taskId],
  );
  if (task) reportLateWork(file, taskId, placeOf(task));
}
