import type { Accepted } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import { changeCases } from '../cases/change-cases.js';
import { CommandFailed, decide } from '../cases/run-engine.js';
import { bySystem } from '../commands.js';
import type { Transaction } from '../database/database.js';
import type { Store } from '../store.js';
import type { Callback } from './callback.types.js';
import { runCallbacks } from './callbacks.js';
import type { Attempt } from './claims.js';
import { type Completion, checkCompletion, engineCommandFor, handIn } from './completion.js';
import { offerTask } from './lifecycle.js';
import { causeOf, failTask } from './retries.js';
import { type AutomaticTask, isAutomatic, type TaskFailure } from './task-rows.js';

export type Completed = { kind: 'completed'; completion: Completion; callbacks: Callback[] };
export type Failed = { kind: 'failed'; failure: TaskFailure; permanent: boolean };

export type Outcome =
  | Completed
  | Failed
  /** The attempt was given up through no fault of the task, as when its worker shuts down. That costs it nothing. */
  | { kind: 'returned' };

export interface Result extends Attempt {
  outcome: Outcome;
}

export function recordResults(store: Store, results: Result[]): Promise<void> {
  const caseIds = results.map((result) => result.caseId);
  return changeCases(store, caseIds, async ({ tx, files }) => {
    for (const { caseId, taskId, attempt, outcome } of results) {
      const file = files.get(caseId);
      const task = file?.tasks.get(taskId);
      if (file && task && isAutomatic(task) && task.status === 'started' && task.attempt === attempt) {
        record(file, task, outcome.kind === 'completed' ? await confirm(tx, file, task, outcome) : outcome);
      } else
        file?.record(bySystem, { type: 'ResultRefused', taskId, code: task ? 'ATTEMPT_SUPERSEDED' : 'TASK_ENDED' });
    }
  });
}

function record(file: CaseFile, task: AutomaticTask, outcome: Outcome): void {
  if (outcome.kind === 'returned') offerTask(file, task, { lockedAt: null });
  else if (outcome.kind === 'failed') failTask(file, task, outcome.failure, outcome.permanent);
  else handIn(file, causeOf(task), task, outcome.completion);
}

/** The callbacks run only for a result that will be accepted, and it is accepted only if they succeed. */
async function confirm(tx: Transaction, file: CaseFile, task: AutomaticTask, outcome: Completed): Promise<Outcome> {
  const { completion, callbacks } = outcome;
  try {
    checkCompletion(file, task, completion);
    const setback = completion.results && setbackIn(decide(file, engineCommandFor(task, completion)), task);
    if (setback) return setback;
  } catch (error) {
    const { failure } = error instanceof CommandFailed ? error : CommandFailed.by(error as Error);
    return { kind: 'failed', failure, permanent: true };
  }
  const failure = callbacks.length > 0 && (await runCallbacks(tx, callbacks));
  return failure ? { kind: 'failed', failure, permanent: false } : outcome;
}

/** Whether the stretch of an inline task failed after its handlers, or takes another way now that the dossier has changed. */
function setbackIn({ events }: Accepted, { tokenId }: AutomaticTask): Outcome | undefined {
  for (const event of events) {
    if (event.type === 'Failed' && event.tokenId === tokenId) {
      return { kind: 'failed', failure: { ...event.failure, elementId: event.elementId }, permanent: true };
    }
    if (event.type === 'TaskCreated' && event.tokenId === tokenId) return { kind: 'returned' };
  }
}
