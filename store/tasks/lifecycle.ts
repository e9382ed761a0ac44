import type { EngineEvent } from '../../engine/index.js';
import { defaultPool, externalPool, outboundPool } from '../../schemas/topics.js';
import type { CaseFile } from '../cases/case-file.js';
import { resolveIncidents } from '../cases/incidents.js';
import type { Cause } from '../commands.js';
import { newId } from '../ids.js';
import { Refusal } from '../refusal.js';
import { evidenceOfNew } from '../verify/evidence.js';
import { noteLettingGo } from './held-tasks.js';
import { noteLostLease } from './lost-leases.js';
import { giveUp } from './retries.js';
import { type AutomaticTask, isAutomatic, needsWork, type TaskRow } from './task-rows.js';
import { aboutTask, endAttempt } from './task-steps.js';

export function createTask(file: CaseFile, cause: Cause, event: Extract<EngineEvent, { type: 'TaskCreated' }>): void {
  const { tokenId, elementId, modelKey = null, name, spec } = event;
  const offer = spec.kind === 'user' ? spec : undefined;
  const task: TaskRow = {
    id: newId(),
    caseId: file.id,
    tokenId,
    elementId,
    name,
    spec,
    lane: spec.bulk ? 'bulk' : cause.lane,
    status: 'open',
    attempt: 0,
    failures: 0,
    lapses: 0,
    holder: null,
    lockedAt: null,
    wakeAt: null,
    lastFailure: null,
    supplied: null,
    isCompensable: false,
    external: null,
    assignee: offer?.assignee ?? null,
    owner: null,
    dueAt: dateOf(offer?.dueAt),
    followUpAt: dateOf(offer?.followUpAt),
    draft: null,
    draftBy: null,
    lostLeases: null,
    modelKey,
    startedAt: null,
    handedInAt: null,
    startedAfter: null,
    reportedAttempt: null,
    traceparent: null,
    createdAt: file.now,
    endedAt: null,
  };
  file.changes.createdTasks.add(task);
  const evidence = evidenceOfNew(file, task);
  file.record(cause, { type: 'TaskCreated', ...aboutTask(task), assignee: offer?.assignee, evidence });
  offerTask(file, task);
}

export const dateOf = (instant: number | null = null): Date | null => (instant === null ? null : new Date(instant));

const isReserved = (pool: string | undefined): boolean => pool === outboundPool || pool === externalPool;

/** The model's choice goes before the project's, but a reserved pool has the types that it is given now, and only those. */
function poolOf({ policy }: CaseFile, { pool, taskType, inline }: AutomaticTask['spec']): string {
  const isExternal = !inline && policy.externalTasks.has(taskType);
  const configured = isExternal ? externalPool : (policy.poolByTaskType.get(taskType) ?? defaultPool);
  return isReserved(configured) || isReserved(pool) ? configured : (pool ?? configured);
}

/** Opens the task and, if it is automatic, tells its pool. It keeps the lock unless the update says otherwise. */
export function offerTask(file: CaseFile, task: TaskRow, update: Partial<TaskRow> = {}): void {
  file.putTask(task, { status: 'open', holder: null, wakeAt: null, startedAt: null, ...update });
  if (!isAutomatic(task)) return;
  const pool = poolOf(file, task.spec);
  file.putTask(task, { spec: { ...task.spec, pool } });
  if (pool === externalPool) return;
  if (file.policy.pools.has(pool)) file.changes.tasksToSend.add(task);
  else {
    giveUp(file, task, {
      code: 'POOL_NOT_DECLARED',
      message: `Task "${task.elementId}" goes to the pool "${pool}", which the project no longer declares.`,
      fix: 'Add it to "pools" in caseline.config.ts, run "caseline setup", restart, and retry the incident.',
    });
  }
}

/** Takes the task from whoever has it, and offers it afresh. A person's draft stays. */
export function reopenTask(file: CaseFile, cause: Cause, task: TaskRow): void {
  resolveIncidents(file, cause, ({ taskId }) => taskId === task.id);
  noteLostLease(file, task);
  noteLettingGo(file, cause.actor, task);
  file.record(cause, { type: 'TaskReopened', ...aboutTask(task), ...endAttempt(file, task) });
  offerTask(file, task, { failures: 0, lapses: 0, lockedAt: null });
}

const endingSteps = {
  completed: 'TaskCompleted',
  errored: 'TaskErrored',
  expired: 'TaskExpired',
  cancelled: 'TaskCancelled',
} as const;

export function endTask(file: CaseFile, cause: Cause, task: TaskRow, status: keyof typeof endingSteps): void {
  const wasApplied = status === 'completed' || status === 'errored';
  file.putTask(task, {
    status,
    lockedAt: null,
    wakeAt: null,
    endedAt: file.now,
    ...(wasApplied && { draft: null, draftBy: null }),
  });
  resolveIncidents(file, cause, ({ taskId }) => taskId === task.id);
  file.record(cause, { type: endingSteps[status], ...aboutTask(task), ...endAttempt(file, task) });
}

export function unfinishedTask(file: CaseFile, taskId: string): TaskRow {
  const task = file.tasks.get(taskId);
  if (task && needsWork(task)) return task;
  const cause = task ? `was handed in by ${task.holder}` : 'has ended';
  const details = task && { holder: task.holder };
  throw new Refusal(
    'TASK_NOT_OPEN',
    `Task ${taskId} ${cause}.`,
    task
      ? 'Its result is on its way, or parked in the case, where an operator can discard it.'
      : 'Read the case to see its open tasks.',
    details,
  );
}
