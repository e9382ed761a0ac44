import type { Accepted, InlineResult, TaskResult } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import { changeCases } from '../cases/change-cases.js';
import { adopt, CommandFailed, decide } from '../cases/run-engine.js';
import { bySystem } from '../commands.js';
import type { Transaction } from '../database/database.js';
import { shieldAgainst } from '../lock/holders.js';
import { submit } from '../lock/parking.js';
import type { Store } from '../store.js';
import type { Spanned } from '../telemetry/traceparent.js';
import type { Callback } from './callback.types.js';
import { runCallbacks } from './callbacks.js';
import { type Attempt, type Claim, rehearsalOf } from './claims.js';
import { checkCompletion, handIn } from './completion.js';
import { reportIfCancelled } from './late-work.js';
import { endTask, offerTask } from './lifecycle.js';
import type { Pins } from './pins.js';
import { causeOf, failTask, redoOutdated, type WorkersTerms } from './retries.js';
import { claimNext, mayApplyResult, type Shortcuts } from './shortcuts.js';
import { type AutomaticTask, isAutomatic, type TaskFailure } from './task-rows.js';
import { placeOf } from './task-steps.js';

export interface Completed<Value = TaskResult | InlineResult[]> {
  kind: 'completed';
  /** An inline task has one result for each handler that was called. */
  result: Value;
  callbacks: Callback[];
  pins?: Pins;
}

export type Failed = { kind: 'failed'; failure: TaskFailure; permanent: boolean; terms?: WorkersTerms };

export type Outcome<Value = Completed['result']> =
  | Completed<Value>
  | Failed
  /** Its request is published. The result comes with the reply, which may be here before this is. */
  | { kind: 'requested'; replyWithinMs: number }
  /** The attempt was given up through no fault of the task, as when its worker shuts down. That costs it nothing. */
  | { kind: 'returned' };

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
  file.record(bySystem, { type: 'ResultRefused', taskId, code: hasEnded ? 'TASK_ENDED' : 'ATTEMPT_SUPERSEDED' });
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

export const hasCallbacks = (outcome: Outcome): boolean => outcome.kind === 'completed' && outcome.callbacks.length > 0;

type Setback = Exclude<Outcome, Completed> | { kind: 'outdated' };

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
  const cause = causeOf(task);
  try {
    if (!Array.isArray(result)) {
      checkCompletion(file, task, result);
      const compensable = task.isCompensable && !result.error ? placeOf(task) : undefined;
      return () => {
        const action = handIn(file, task, { ...result, compensable });
        if (way === 'queue') file.enqueue(cause, action);
        else submit(file, file.command(cause, action));
      };
    }
    if (shieldAgainst(file, task.tokenId)) return { kind: 'returned' };
    // A stretch is replayed here, not by a processor. By then the case could take another way, and the handlers would
    // run again after their callbacks had been committed.
    const replay = decide(file, { type: 'Continue', tokenId: task.tokenId, results: result });
    const setback = setbackIn(replay, task);
    if (setback?.kind === 'outdated') return goOnFrom(file, task, result, callbacks);
    // A way that needs no further handler may still leave out one whose callback is here.
    if (!setback && callbacks.length > 0 && fitOf(file, task, result) === 'none') return { kind: 'outdated' };
    return (
      setback ??
      (() => {
        endTask(file, cause, task, 'completed');
        adopt(file, cause, replay);
      })
    );
  } catch (error) {
    const { failure } = error instanceof CommandFailed ? error : CommandFailed.by(error as Error);
    return { kind: 'failed', failure, permanent: true };
  }
}

/** Whether the stretch of an inline task failed after its handlers, or takes another way now that the dossier has changed. */
function setbackIn({ events }: Accepted, { tokenId }: AutomaticTask): Setback | undefined {
  for (const event of events) {
    if (event.type === 'Failed' && event.tokenId === tokenId) {
      const { failure, elementId, modelKey } = event;
      return { kind: 'failed', failure: { ...failure, elementId, modelKey }, permanent: true };
    }
    const isInline = event.type === 'TaskCreated' && event.spec.kind === 'automatic' && event.spec.inline;
    if (isInline && event.tokenId === tokenId) return { kind: 'outdated' };
  }
}

/**
 * The stretch of an instance runs on if the others have ended meanwhile. Results that still fit are then kept, so that
 * their handlers are not called again. That cannot be done for a callback, which commits only with the whole stretch.
 */
function goOnFrom(file: CaseFile, task: AutomaticTask, results: InlineResult[], callbacks: Callback[]): Setback {
  const isNew = ({ callId }: InlineResult) => !Object.hasOwn(task.supplied ?? {}, callId);
  if (
    callbacks.length > 0 ||
    fitOf(file, task, results) !== 'part' ||
    results.some(({ error }) => error) ||
    !results.some(isNew)
  )
    return { kind: 'outdated' };
  file.putTask(task, {
    supplied: Object.fromEntries(results.map(({ callId, variables, log }) => [callId, { variables, log }])),
  });
  return { kind: 'returned' };
}

/** Whether these are the results of all the calls that the stretch would make now, of its first ones, or of others. */
function fitOf(file: CaseFile, task: AutomaticTask, results: InlineResult[]): 'whole' | 'part' | 'none' {
  const rehearsal = rehearsalOf(file, task);
  let next = rehearsal.next();
  for (const result of results) {
    if (next.value?.callId !== result.callId) return 'none';
    next = rehearsal.next(result);
  }
  return next.done ? 'whole' : 'part';
}
