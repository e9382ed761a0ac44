import type { Variables } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import { changeCases } from '../cases/change-cases.js';
import type { TracedFailure } from '../cases/incidents.js';
import { automaticUser } from '../commands.js';
import { Refusal } from '../refusal.js';
import type { Store } from '../store.js';
import type { Attempt } from './claims.js';
import { checkResult, handIn, offerTask } from './lifecycle.js';
import { failTask } from './retries.js';
import { isAutomatic } from './task-rows.js';

export type Outcome =
  | { kind: 'completed'; variables: Variables }
  | { kind: 'failed'; failure: TracedFailure; permanent: boolean }
  /** The worker shut down before the handler ended. That costs the task nothing. */
  | { kind: 'returned' };

export interface Result extends Attempt {
  outcome: Outcome;
}

export function recordResults(store: Store, results: Result[]): Promise<void> {
  const caseIds = results.map((result) => result.caseId);
  return changeCases(store, caseIds, ({ files }) => {
    for (const result of results) {
      const file = files.get(result.caseId);
      if (file) record(file, result);
    }
  });
}

function record(file: CaseFile, { taskId, attempt, outcome }: Result): void {
  const task = file.tasks.get(taskId);
  if (!task || !isAutomatic(task) || task.status !== 'started' || task.attempt !== attempt) {
    file.record({ actor: automaticUser }, { type: 'ResultRefused', taskId, code: 'ATTEMPT_SUPERSEDED' });
    return;
  }
  if (outcome.kind === 'returned') offerTask(file, task);
  else if (outcome.kind === 'failed') failTask(file, task, outcome.failure, outcome.permanent);
  else {
    try {
      checkResult(file, outcome.variables);
      handIn(file, { actor: automaticUser, lane: task.lane }, task, outcome.variables);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      failTask(file, task, { code: error.code, message: error.message, fix: error.fix }, true);
    }
  }
}
