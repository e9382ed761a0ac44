import { type NewTask, step } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import { adopt, decide, requireActive } from '../cases/run-engine.js';
import type { ActionOf, Cause } from '../commands.js';
import { Refusal } from '../refusal.js';
import { type Receipt, receiptOf } from '../requests.js';
import type { Caller } from '../rights/callers.js';
import type { TaskView } from '../shapes/tasks.js';
import { taskViewOf } from '../views/tasks.js';
import { checkMayManage, checkNotStarted, userTaskOf } from './access.js';
import type { TaskRow, UserTask } from './task-rows.js';

/** It touches neither the dossier nor another task, so it passes the lock, incidents and pauses. */
export function addOneOff(file: CaseFile, { user }: Caller, task: NewTask): TaskView {
  requireActive(file);
  const spec = { ...task.spec, addedBy: user };
  const outcome = step(file.models.model, file.state, { type: 'AddTask', ...task, spec }, file.stepContext);
  if (outcome.kind === 'rejected') {
    const { code, message, fix } = outcome.rejection;
    throw new Refusal(code === 'TOO_MANY_TASKS' ? code : 'PHASE_NOT_OPEN', message, fix);
  }
  adopt(file, { actor: user, lane: 'normal' }, outcome);
  return taskViewOf([...file.tasks.values()].at(-1) as TaskRow);
}

/** Its phase may then close and the case go on, so this queues, and waits for the lock. */
export function requestWithdrawal(file: CaseFile, caller: Caller, taskId: string): Receipt {
  const task = withdrawable(file, taskId);
  if (task.spec.addedBy !== caller.user) checkMayManage(file, caller, task);
  return receiptOf(file.enqueue({ actor: caller.user, lane: 'normal' }, { type: 'WithdrawTask', taskId }));
}

export function withdrawOneOff(file: CaseFile, cause: Cause, { taskId }: ActionOf<'WithdrawTask'>): void {
  const { tokenId } = withdrawable(file, taskId);
  adopt(file, cause, decide(file, { type: 'WithdrawTask', tokenId }));
}

function withdrawable(file: CaseFile, taskId: string): UserTask {
  const task = userTaskOf(file, taskId);
  if (task.spec.addedBy === undefined) {
    throw new Refusal(
      'TASK_NOT_ONE_OFF',
      `Task "${task.elementId}" comes from the model, which alone can withdraw it.`,
      'Hand it in, or change the dossier so that its precondition no longer holds.',
    );
  }
  checkNotStarted(task);
  return task;
}
