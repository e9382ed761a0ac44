import type { CaseFile } from '../cases/case-file.js';
import { raiseIncident } from '../cases/incidents.js';
import { automaticUser } from '../commands.js';
import type { Transaction } from '../database/database.js';

/** A task was cancelled, and its handler succeeded all the same. The model would never compensate what it did. */
export function reportLateWork(file: CaseFile, taskId: string, elementId: string): void {
  const failure = {
    code: 'CANCELLED_TASK_SUCCEEDED',
    message: `Task "${elementId}" was cancelled, but its handler succeeded. Its compensation handler will not run.`,
    fix: "Undo its effects by hand; the task's id was the handler's key. Then retry the incident, which closes it.",
  };
  raiseIncident(file, { actor: automaticUser, lane: 'normal' }, { elementId, taskId, failure });
}

export async function wasCancelled(tx: Transaction, taskId: string): Promise<boolean> {
  return (await tx.query(`select from caseline.tasks where id = $1 and status = 'cancelled'`, [taskId])).length > 0;
}
