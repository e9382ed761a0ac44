import { type Call, callOf, type rehearse, type TaskResult, traitsOf } from '../../engine/index.js';
import type { Lane } from '../../schemas/records.generated.js';
import type { CaseFile } from '../cases/case-file.js';
import { changeCases } from '../cases/change-cases.js';
import { withLock } from '../lock/holders.js';
import { type Obstacle, obstacleToWork } from '../lock/obstacles.js';
import { park } from '../lock/parking.js';
import type { Store } from '../store.js';
import type { Spanned } from '../telemetry/traceparent.js';
import { firstCallOf, rehearsalOf } from './inline.js';
import { offerTask } from './lifecycle.js';
import { Pins } from './pins.js';
import { attemptsLeft, causeOf } from './retries.js';
import { type AutomaticTask, isAutomatic, type TaskRow, type TaskStatus } from './task-rows.js';
import { beginAttempt } from './task-steps.js';

export interface TaskRef {
  caseId: string;
  taskId: string;
  taskType: string;
}

/** A task that a worker asks for, or that it sets aside in the database because it cannot run it now. */
export interface Bid extends TaskRef, Spanned {
  setAside?: 'unserved' | 'throttled';
}

export interface Attempt {
  caseId: string;
  taskId: string;
  attempt: number;
}

/** A task that one worker now has, with the data that it had at that moment. */
export interface Claim extends Attempt, TaskRef, Spanned {
  caseType: string;
  businessKey: string | null;
  lane: Lane;
  work: { call: Call } | InlineWork;
}

export interface InlineWork {
  /** Runs the engine over the task's stretch, and asks for each handler's result in turn. */
  rehearsal: ReturnType<typeof rehearse>;
  pins: Pins;
  keyedBy?: string;
  supplied: Record<string, TaskResult>;
  isLastAttempt: boolean;
}

const claimable: TaskStatus[] = ['open', 'unserved', 'throttled'];

/** The task's row is the worker's inbox: a repeated or stale record finds it taken, and yields no claim. */
export function claimTasks(store: Store, worker: string, bids: Bid[]): Promise<Claim[]> {
  const caseIds = bids.map((bid) => bid.caseId);
  return changeCases(store, caseIds, ({ files, spans }) =>
    bids.flatMap((bid) => {
      const file = files.get(bid.caseId);
      const task = file?.tasks.get(bid.taskId);
      if (!file || !task || !isAutomatic(task) || !claimable.includes(task.status)) return [];
      return spans.under(bid.traceparent ? bid : task, () => answerBid(file, task, bid, worker)) ?? [];
    }),
  );
}

function answerBid(file: CaseFile, task: AutomaticTask, { setAside }: Bid, worker: string): Claim | undefined {
  const obstacle = obstacleToWork(file, task);
  if (obstacle) waitForTurn(file, task, obstacle);
  else if (setAside && !needsNoHandler(file, task)) putAside(file, task, setAside);
  else return claim(file, task, worker);
}

export function waitForTurn(file: CaseFile, task: AutomaticTask, obstacle: Obstacle): void {
  putAside(file, task, 'waiting');
  park(file, file.command(causeOf(task), { type: 'ResumeTask', taskId: task.id }), obstacle);
}

/** A lock that it has only for its turn is given up. One that it has through a retry is kept. */
function putAside(file: CaseFile, task: AutomaticTask, status: TaskStatus): void {
  file.putTask(task, { status, lockedAt: task.wakeAt ? null : task.lockedAt, wakeAt: null });
}

/** A worker that fetches over HTTP chooses its own lease. */
export function claim(
  file: CaseFile,
  task: AutomaticTask,
  holder: string,
  lease: Pick<TaskRow, 'wakeAt' | 'external'> = { wakeAt: file.inMs(file.policy.workerLeaseMs), external: null },
): Claim {
  const isCompensable = !task.spec.inline && traitsOf(file.at(task)).isCompensable;
  file.putTask(task, {
    status: 'started',
    attempt: task.attempt + 1,
    holder,
    ...lease,
    ...beginAttempt(file),
    isCompensable,
    ...withLock(file, task),
  });
  const { id: taskId, attempt, lane, spec, traceparent } = task;
  const { id: caseId, type: caseType, businessKey } = file.row;
  return {
    caseId,
    taskId,
    taskType: spec.taskType,
    attempt,
    lane,
    caseType,
    businessKey,
    traceparent,
    work: workOf(file, task),
  };
}

function workOf(file: CaseFile, task: AutomaticTask): Claim['work'] {
  if (!task.spec.inline) return { call: callOf(file.at(task), task.spec) };
  const pins = new Pins();
  return {
    rehearsal: rehearsalOf(file, task, pins.over(file.models.catalog)),
    pins,
    keyedBy: task.spec.keyedBy,
    supplied: task.supplied ?? {},
    isLastAttempt: attemptsLeft(file, task) <= 1,
  };
}

const needsNoHandler = (file: CaseFile, task: TaskRow): boolean =>
  task.supplied !== null && Object.hasOwn(task.supplied, firstCallOf(file, task)?.callId ?? '');

/**
 * The turn of a task that had to wait. It takes the lock before it is sent again, so that what arrived after it stays
 * behind it. If no worker comes for it within a lease, it lets go.
 */
export function resumeTask(file: CaseFile, taskId: string): void {
  const task = file.tasks.get(taskId);
  if (task?.status !== 'waiting') return;
  const wakeAt = task.lockedAt ? null : file.inMs(file.policy.workerLeaseMs);
  offerTask(file, task, { ...withLock(file, task), wakeAt });
}
