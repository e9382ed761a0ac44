import type { EngineEvent, Variables } from '../../engine/index.js';
import { defaultPool } from '../../schemas/topics.js';
import type { CaseFile } from '../cases/case-file.js';
import type { Cause, Command } from '../commands.js';
import { newId } from '../ids.js';
import { checkSize } from '../storable.js';
import type { AutomaticTask, TaskRow } from './task-rows.js';

export function createTask(file: CaseFile, cause: Cause, event: Extract<EngineEvent, { type: 'TaskCreated' }>): void {
  const { tokenId, elementId, name, spec } = event;
  const task: TaskRow = {
    id: newId(),
    caseId: file.id,
    tokenId,
    elementId,
    name,
    spec: spec.kind === 'automatic' ? { ...spec, pool: poolOf(file, spec) } : spec,
    lane: cause.lane,
    status: 'open',
    attempt: 0,
    failures: 0,
    lapses: 0,
    holder: null,
    wakeAt: null,
    lastFailure: null,
    createdAt: file.now,
    endedAt: null,
  };
  offerTask(file, task);
  file.record(cause, { type: 'TaskCreated', elementId, taskId: task.id });
}

const poolOf = ({ policy }: CaseFile, { pool, taskType }: AutomaticTask['spec']): string =>
  pool ?? policy.poolByTaskType.get(taskType) ?? defaultPool;

/** Opens the task and, if it is automatic, tells its pool. */
export function offerTask(file: CaseFile, task: TaskRow, update: Partial<TaskRow> = {}): void {
  file.putTask(task, { ...update, status: 'open', holder: null, wakeAt: null });
  file.changes.tasksToSend.add(task);
}

/** Refuses a result that the case could not hold, while its sender can still be told. */
export function checkResult(file: CaseFile, variables: Variables): void {
  if (Object.keys(variables).length === 0) return;
  checkSize({ ...file.row.dossier, ...variables }, 'With this result the dossier', file.policy.limits);
}

/** Accepts a task's result. From here on nothing can take the task away from this attempt. */
export function handIn(file: CaseFile, cause: Cause, task: TaskRow, variables: Variables): Command {
  file.putTask(task, { status: 'completing', wakeAt: null });
  return file.enqueue(cause, { type: 'CompleteTask', taskId: task.id, attempt: task.attempt, variables });
}

export function endTask(file: CaseFile, cause: Cause, task: TaskRow): void {
  file.putTask(task, { status: 'completed', wakeAt: null, endedAt: file.now });
  file.record(cause, { type: 'TaskCompleted', elementId: task.elementId, taskId: task.id });
}
