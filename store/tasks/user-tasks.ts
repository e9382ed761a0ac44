import type { TaskResult, Variables } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import type { HistoryStep } from '../cases/history.js';
import { type ActionOf, automaticUser, type Cause } from '../commands.js';
import { checkTaskForm } from '../dossier/form-check.js';
import { checkFit } from '../dossier/schema-check.js';
import { hasEventParked, withLock } from '../lock/holders.js';
import { Refusal } from '../refusal.js';
import { type Receipt, receiptOf } from '../requests.js';
import { checkFormOf } from '../rights/applications.js';
import type { Caller } from '../rights/callers.js';
import type { TaskView, TaskWithData } from '../shapes/tasks.js';
import { checkSize } from '../storable.js';
import { taskViewOf, taskWithDataOf } from '../views/tasks.js';
import {
  checkHeldBy,
  checkMayManage,
  checkMayTake,
  checkMayWork,
  checkNotStarted,
  isHeldBy,
  userTaskOf,
} from './access.js';
import { applyCompletion, checkCompletion, handIn } from './completion.js';
import { noteLettingGo } from './held-tasks.js';
import { offerTask } from './lifecycle.js';
import { tellListeners } from './listeners.js';
import { checkNotStale, lostLeasesWithout, noteLostLease } from './lost-leases.js';
import type { TaskRow, UserTask } from './task-rows.js';
import { aboutTask, beginAttempt, endAttempt } from './task-steps.js';

/** A person at one of the tasks of a locked case. */
export interface AtTask {
  file: CaseFile;
  task: UserTask;
  caller: Caller;
}

/** Even the holder's second start is refused: two windows on one form would overwrite each other. */
export function startTask(at: AtTask, draft?: Variables): TaskWithData {
  checkMayTake(at.file, at.caller, at.task);
  if (draft) keepDraft(at, draft);
  take(at);
  extendLease(at);
  record(at, { type: 'TaskStarted' });
  return taskWithDataOf(at.task, at.file.state);
}

export function renewLease(at: AtTask): TaskWithData {
  checkHeldBy(at.caller, at.task);
  // Renewing would put that event off for ever.
  if (hasEventParked(at.file, at.task)) {
    throw new Refusal(
      'LEASE_NOT_RENEWABLE',
      `A timer, message or signal for task "${at.task.elementId}" waits for the lease to end, at ${at.task.wakeAt?.toISOString()}.`,
      'Hand the task in before then.',
    );
  }
  extendLease(at);
  return taskWithDataOf(at.task, at.file.state);
}

/** A draft also renews the lease, if that is allowed. The dossier does not change. */
export function saveDraft(at: AtTask, draft: Variables): TaskView {
  checkHeldBy(at.caller, at.task);
  keepDraft(at, draft);
  if (!hasEventParked(at.file, at.task)) extendLease(at);
  return taskViewOf(at.task);
}

export function releaseTask(at: AtTask, draft?: Variables): TaskView {
  checkHeldBy(at.caller, at.task);
  if (draft) keepDraft(at, draft);
  release(at.file, at.task, at.caller.user);
  return taskViewOf(at.task);
}

export function lapseUserLease(file: CaseFile, task: TaskRow): void {
  noteLostLease(file, task);
  release(file, task, automaticUser, 'LEASE_ENDED');
}

export function handInTask(at: AtTask, result: TaskResult): Receipt {
  const { file, task, caller } = at;
  if (!isHeldBy(caller, task)) checkMayTake(file, caller, task);
  checkNotStale(file, task, caller.user, result.variables);
  checkHandIn(at, result);
  if (!isHeldBy(caller, task)) take(at);
  // Until it is applied the form is also the draft, so it outlives even a discarded command or a cancelled case.
  file.putTask(task, { draft: result.variables, draftBy: caller.user });
  return receiptOf(file.enqueue({ actor: caller.user, lane: 'normal' }, handIn(file, task, result)));
}

/** Runs as a command, so it has waited for the lock like any other and needs none. */
export function handInForBatch(
  file: CaseFile,
  cause: Cause,
  { taskId, caller, variables }: ActionOf<'HandInTask'>,
): void {
  const task = userTaskOf(file, taskId);
  checkMayWork(file, caller, task);
  checkNotStarted(task);
  checkHandIn({ file, task, caller }, { variables });
  applyCompletion(file, cause, task, { variables });
  file.putTask(task, { holder: caller.user });
}

/** `null` offers the task to its candidates again. */
export function assignTask(at: AtTask, assignee: string | null): TaskView {
  return passOn(at, 'TaskAssigned', { assignee, owner: null });
}

/** Someone else does the task, and its owner can still take it back or move its dates. */
export function delegateTask(at: AtTask, assignee: string): TaskView {
  const owner = at.task.owner ?? at.task.assignee ?? at.caller.user;
  return passOn(at, 'TaskDelegated', { assignee, owner: owner === assignee ? null : owner });
}

export function rescheduleTask(at: AtTask, dates: Partial<Pick<TaskRow, 'dueAt' | 'followUpAt'>>): TaskView {
  checkMayManage(at.file, at.caller, at.task);
  at.file.putTask(at.task, dates);
  record(at, { type: 'TaskRescheduled' });
  tellListeners(at.file, at.caller.user, at.task);
  return taskViewOf(at.task);
}

function checkHandIn({ file, task, caller }: AtTask, result: TaskResult): void {
  const command = { type: 'CompleteTask', tokenId: task.tokenId, ...result } as const;
  checkCompletion(file, task, result);
  if (!result.error) checkTaskForm(file, task, result.variables);
  checkFit(file, command);
  checkFormOf(caller, file, command);
}

function keepDraft({ file, task, caller }: AtTask, draft: Variables): void {
  checkSize(draft, 'The draft', file.policy.limits);
  file.putTask(task, { draft, draftBy: caller.user });
}

function take({ file, task, caller }: AtTask): void {
  file.putTask(task, {
    status: 'started',
    attempt: task.attempt + 1,
    holder: caller.user,
    ...beginAttempt(file),
    lostLeases: lostLeasesWithout(caller.user, task),
    ...withLock(file, task),
  });
}

function passOn(at: AtTask, type: HistoryStep['type'], people: Pick<TaskRow, 'assignee' | 'owner'>): TaskView {
  const { file, task, caller } = at;
  checkMayManage(file, caller, task);
  if (isHeldBy(caller, task) && people.assignee !== caller.user) release(file, task, caller.user);
  if (task.holder !== people.assignee) checkNotStarted(task);
  file.putTask(task, people);
  record(at, { type, assignee: people.assignee ?? undefined });
  tellListeners(file, caller.user, task);
  return taskViewOf(task);
}

function release(file: CaseFile, task: TaskRow, actor: string, code?: string): void {
  file.record({ actor }, { type: 'TaskReleased', ...aboutTask(task), ...endAttempt(file, task), code });
  noteLettingGo(file, actor, task);
  offerTask(file, task, { lockedAt: null });
}

function extendLease({ file, task }: AtTask): void {
  file.putTask(task, { wakeAt: file.inMs(file.policy.userLeaseMs) });
}

function record({ file, task, caller }: AtTask, step: Pick<HistoryStep, 'type' | 'assignee'>): void {
  file.record({ actor: caller.user }, { ...step, ...aboutTask(task) });
}
