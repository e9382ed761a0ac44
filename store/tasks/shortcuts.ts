import { type Model, subscriptionsOf } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import { obstacleToWork } from '../lock/obstacles.js';
import { type Claim, claim } from './claims.js';
import { type AutomaticTask, isAutomatic, isForPeople } from './task-rows.js';

// The transaction that stores a result may also apply it, and claim the next task. Each spares a way through Kafka and a
// transaction. Where either is in doubt it is left out, and the work takes its usual way.

/** What a worker offers with its result. */
export interface Shortcuts {
  worker: string;
  hasHandler(taskType: string): boolean;
  /** Whether the slot of the result would go on with this task. */
  wants(task: AutomaticTask): boolean;
}

/** Whether something that the processor has yet to bring may be meant to come first, such as a cancellation. */
export function wouldOvertake(file: CaseFile): boolean {
  if (file.awaitsDelivery) return true;
  // A signal for many cases is sent without their locks, and so leaves no mark on them.
  return subscriptionsOf(file.row).some(
    ({ trigger }) => trigger.kind === 'signal' || (trigger.kind === 'timer' && trigger.dueAt <= file.now.getTime()),
  );
}

/** A worker of an earlier roll-out, or with a part of the project, would send a task to the wrong pool or lack a function. */
function isEquippedFor({ needs }: Model, file: CaseFile, { hasHandler }: Shortcuts): boolean {
  const { policy } = file;
  return (
    [...needs.tasks.keys()].every(
      (type) => hasHandler(type) || policy.poolByTaskType.has(type) || policy.externalTasks.has(type),
    ) &&
    hasFunctions(file, needs.functions) &&
    [...needs.pools.keys()].every((pool) => policy.pools.has(pool))
  );
}

const hasFunctions = ({ policy }: CaseFile, needed: ReadonlyMap<string, string>): boolean =>
  [...needed.keys()].every((name) => policy.functions.has(name));

export const mayApplyResult = (file: CaseFile, shortcuts: Shortcuts): boolean =>
  !wouldOvertake(file) &&
  [...file.models.all].every((model) => isEquippedFor(model, file, shortcuts)) &&
  [...file.models.decisions].every(({ functions }) => hasFunctions(file, functions));

/** Claims a task that this transaction was about to send. */
export function claimNext(file: CaseFile, { worker, wants }: Shortcuts): Claim | undefined {
  // A person does not queue for the lock, and gets it only between two tasks.
  const isPersonAsked = [...file.tasks.values()].some((task) => isForPeople(task) && task.spec.lock !== 'none');
  if (isPersonAsked || wouldOvertake(file)) return undefined;
  for (const task of file.changes.tasksToSend) {
    if (!isAutomatic(task) || task.status !== 'open' || !wants(task) || obstacleToWork(file, task)) continue;
    return file.spans.under(task, () => claim(file, task, worker));
  }
}
