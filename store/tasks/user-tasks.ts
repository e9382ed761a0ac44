import type { Variables } from '../../engine/index.js';
import { Refusal } from '../refusal.js';
import { onCase, type Receipt, type Request, receiptOf } from '../requests.js';
import type { Store } from '../store.js';
import { readTask } from '../views/tasks.js';
import { checkResult, handIn } from './lifecycle.js';

export async function completeUserTask(
  { db }: Store,
  actor: string,
  taskId: string,
  variables: Variables,
): Promise<Request<Receipt>> {
  const { caseId } = await readTask(db, taskId);
  return onCase(caseId, (file) => {
    const task = file.tasks.get(taskId);
    if (task?.spec.kind === 'automatic') {
      throw new Refusal('TASK_NOT_FOR_PEOPLE', `Task "${task.elementId}" is automatic.`, 'A worker completes it.');
    }
    if (task?.status !== 'open') {
      throw new Refusal(
        'TASK_NOT_OPEN',
        `Task ${taskId} has already been handed in.`,
        'Read the case to see its open tasks.',
      );
    }
    checkResult(file, variables);
    file.putTask(task, { holder: actor });
    return receiptOf(handIn(file, { actor, lane: 'normal' }, task, variables));
  });
}
