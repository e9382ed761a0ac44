import { catches, type Place, type TaskResult, type Variables } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import { adopt, decide } from '../cases/run-engine.js';
import type { ActionOf, Cause } from '../commands.js';
import { Refusal } from '../refusal.js';
import { checkSize } from '../storable.js';
import { reportLateWork } from './late-work.js';
import { endTask } from './lifecycle.js';
import type { TaskRow } from './task-rows.js';

/** Refuses data that the case could not hold, while its sender can still be told. */
export function checkResult(file: CaseFile, variables: Variables): void {
  if (Object.keys(variables).length === 0) return;
  checkSize({ ...file.row.dossier, ...variables }, 'With this data the dossier', file.policy.limits);
}

export function checkCompletion(file: CaseFile, task: TaskRow, { variables, error }: TaskResult): void {
  checkResult(file, variables);
  if (!error || catches(file.at(task), { kind: 'error', code: error.code })) return;
  throw new Refusal(
    'ERROR_NOT_CAUGHT',
    `Nothing catches the BPMN error "${error.code}" of task "${task.elementId}".${error.message ? ` It says: ${error.message}` : ''}`,
    'Use a code that an error boundary event or event subprocess catches.',
  );
}

/**
 * Accepts a task's result, and returns the action that applies it. From here on no lease and no event can take the task
 * away from this attempt.
 */
export function handIn(
  file: CaseFile,
  task: TaskRow,
  result: TaskResult & { compensable?: Place },
): ActionOf<'CompleteTask'> {
  file.putTask(task, { status: 'completing', wakeAt: null, handedInAt: file.now });
  return { type: 'CompleteTask', taskId: task.id, attempt: task.attempt, ...result };
}

export function completeTask(file: CaseFile, cause: Cause, action: ActionOf<'CompleteTask'>): void {
  const { taskId, attempt } = action;
  const task = file.tasks.get(taskId);
  if (task?.status === 'completing' && task.attempt === attempt) applyCompletion(file, cause, task, action);
  else file.record(cause, { type: 'ResultRefused', taskId, code: task ? 'ATTEMPT_SUPERSEDED' : 'TASK_ENDED' });
  if (!task && action.compensable) reportLateWork(file, taskId, action.compensable);
}

export function applyCompletion(
  file: CaseFile,
  cause: Cause,
  task: TaskRow,
  { variables, localVariables, error, log }: TaskResult,
): void {
  const outcome = decide(file, {
    type: 'CompleteTask',
    tokenId: task.tokenId,
    variables,
    localVariables,
    error,
    log,
    completedBy: cause.actor,
  });
  endTask(file, cause, task, error ? 'errored' : 'completed');
  adopt(file, cause, outcome);
}
