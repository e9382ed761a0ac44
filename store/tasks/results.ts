import type { CaseFile } from '../cases/case-file.js';
import { changeCases } from '../cases/change-cases.js';
import { CommandFailed } from '../cases/run-engine.js';
import { bySystem } from '../commands.js';
import type { Transaction } from '../database/database.js';
import { submit } from '../lock/parking.js';
import type { Store } from '../store.js';
import type { Spanned } from '../telemetry/traceparent.js';
import { runCallbacks } from './callbacks.js';
import type { Attempt, Claim } from './claims.js';
import { checkCompletion, handIn } from './completion.js';
import { planReplay } from './inline.js';
import { reportIfCancelled } from './late-work.js';
import { offerTask } from './lifecycle.js';
import { type Completed, hasCallbacks, type Outcome, type Setback } from './outcomes.js';
import { causeOf, failTask, redoOutdated } from './retries.js';
import { claimNext, mayApplyResult, type Shortcuts } from './shortcuts.js';
import { type AutomaticTask, isAutomatic } from './task-rows.js';
import { placeOf } from './task-steps.js';

export interface Result extends Attempt, Spanned {
  outcome: Outcome;
  shortcuts?: Shortcuts;
}

/** `postponed` if the transaction had no time for it. */
export type Recorded = 'postponed' | { next?: Claim };

/**
 * Callbacks and the engine run while all the batch's cases are locked, and the engine keeps leases from being renewed.
 * After this long, a callback is left for the next transaction, and a result for the processor.
 */
const budgetMs = 100;

export function recordResults(store: Store, results: Result[]): Promise<Recorded[]> {
  const caseIds = results.map((result) => result.caseId);
  return changeCases(store, caseIds, async ({ tx, files, spans, lastSteps }) => {
    const deadline = performance.now() + budgetMs;
    const recorded: Recorded[] = results.map(() => 'postponed');
    for (const [index, result] of results.entries()) {
      const hasTime = index === 0 || performance.now() <= deadline;
      if (!hasTime && hasCallbacks(result.outcome)) break;
      recorded[index] = {};
      const file = files.get(result.caseId);
      if (!file) continue;
      const { shortcuts } = result;
      const isApplied = hasTime && shortcuts !== undefined && mayApplyResult(file, shortcuts);
      const record = () => spans.under(result, () => recordResult(tx, file, result, isApplied ? 'apply' : 'queue'));
      const pins = result.outcome.kind === 'completed' && result.outcome.pins;
      await (pins ? pins.whileReplaying(store.catalogs, tx, file, record) : record());
      if (!shortcuts) continue;
      lastSteps.push(() => {
        recorded[index] = { next: claimNext(file, shortcuts) };
      });
    }
    return recorded;
  });
}

/** What is done with a result that has been accepted. */
type Way = 'apply' | 'queue';

export async function recordResult(
  tx: Transaction,
  file: CaseFile,
  { taskId, attempt, outcome }: Pick<Result, 'taskId' | 'attempt' | 'outcome'>,
  way: Way,
): Promise<void> {
  const task = file.tasks.get(taskId);
  if (task && isAutomatic(task) && task.status === 'started' && task.attempt === attempt) {
    file.putTask(task, { reportedAttempt: attempt });
    await settle(tx, file, task, outcome, way);
  } else if (outcome.kind !== 'requested') await refuseResult(tx, file, taskId, outcome);
}

export async function refuseResult(tx: Transaction, file: CaseFile, taskId: string, outcome: Outcome): Promise<void> {
  const hasEnded = !file.tasks.has(taskId);
  file.record(bySystem(), { type: 'ResultRefused', taskId, code: hasEnded ? 'TASK_ENDED' : 'ATTEMPT_SUPERSEDED' });
  if (hasEnded) await reportIfCancelled(tx, file, taskId, outcome);
}

/** Acts on the outcome of a task that needs work. */
export async function settle(
  tx: Transaction,
  file: CaseFile,
  task: AutomaticTask,
  outcome: Outcome,
  way: Way,
): Promise<void> {
  const setback = outcome.kind === 'completed' ? await accept(tx, file, task, outcome, way) : outcome;
  switch (setback?.kind) {
    case 'failed':
      return failTask(file, task, setback.failure, setback.permanent, setback.terms);
    case 'outdated':
      return redoOutdated(file, task);
    case 'requested':
      return file.putTask(task, { status: 'awaiting', holder: null, wakeAt: file.inMs(setback.replyWithinMs) });
    case 'returned':
      return returnTask(file, task);
  }
}

/** It keeps the case's lock only if an earlier attempt may have left something half done. */
export function returnTask(file: CaseFile, task: AutomaticTask): void {
  offerTask(file, task, task.failures + task.lapses > 0 ? {} : { lockedAt: null });
}

/** The callbacks run only for a result that will be accepted, and it is accepted only if they succeed. */
async function accept(
  tx: Transaction,
  file: CaseFile,
  task: AutomaticTask,
  completed: Completed,
  way: Way,
): Promise<Setback | undefined> {
  const { callbacks } = completed;
  const plan = planAcceptance(file, task, completed, way);
  if (typeof plan !== 'function') return plan;
  const failure = callbacks.length > 0 && (await runCallbacks(tx, callbacks));
  if (failure) return { kind: 'failed', failure, permanent: false };
  plan();
}

function planAcceptance(
  file: CaseFile,
  task: AutomaticTask,
  { result, callbacks }: Completed,
  way: Way,
): Setback | (() => void) {
  try {
    if (Array.isArray(result)) return planReplay(file, task, result, callbacks);
    const cause = causeOf(task);
    checkCompletion(file, task, result);
    const compensable = task.isCompensable && !result.error ? placeOf(task) : undefined;
    return () => {
      const action = handIn(file, task, { ...result, compensable });
      if (way === 'queue') file.enqueue(cause, action);
      else submit(file, file.command(cause, action));
    };
  } catch (error) {
    const { failure } = error instanceof CommandFailed ? error : CommandFailed.by(error as Error);
    return { kind: 'failed', failure, permanent: true };
  }
}
