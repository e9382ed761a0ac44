import { catches, type Variables } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import { adopt, decide } from '../cases/run-engine.js';
import type { ActionOf, Cause } from '../commands.js';
import { checkFit } from '../dossier/schema-check.js';
import { Refusal } from '../refusal.js';
import { type Receipt, receiptOf } from '../requests.js';
import { checkFormOf } from '../rights/applications.js';
import { checkMayTake, isHeldBy } from './access.js';
import { checkResult } from './completion.js';
import { aboutTask } from './task-steps.js';
import type { AtTask } from './user-tasks.js';

/** The task stays as it is, unless the model interrupts it. */
export function requestEscalation({ file, task, caller }: AtTask, code: string, variables: Variables): Receipt {
  if (!isHeldBy(caller, task)) checkMayTake(file, caller, task);
  checkResult(file, variables);
  // In a model it would pass. A person would be left believing that someone had been told.
  if (!catches(file.at(task), { kind: 'escalation', code })) {
    throw new Refusal(
      'ESCALATION_NOT_CAUGHT',
      `Nothing catches the escalation "${code}" of task "${task.elementId}".`,
      'Use a code that an escalation boundary event or event subprocess catches.',
    );
  }
  const command = { type: 'Escalate', tokenId: task.tokenId, code, variables } as const;
  checkFit(file, command);
  checkFormOf(caller, file, command);
  const action = { type: 'Escalate', taskId: task.id, code, variables } as const;
  return receiptOf(file.enqueue({ actor: caller.user, lane: 'normal' }, action));
}

export function escalate(file: CaseFile, cause: Cause, { taskId, code, variables }: ActionOf<'Escalate'>): void {
  const task = file.tasks.get(taskId);
  if (!task) throw new Refusal('TASK_NOT_OPEN', `Task ${taskId} has ended.`, 'Read the case to see its open tasks.');
  const outcome = decide(file, { type: 'Escalate', tokenId: task.tokenId, code, variables });
  file.record(cause, { type: 'TaskEscalated', ...aboutTask(task), code });
  adopt(file, cause, outcome);
}
