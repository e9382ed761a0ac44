import type { CaseFile } from '../cases/case-file.js';
import { raiseIncident, storableFailure, type TracedFailure } from '../cases/incidents.js';
import { automaticUser } from '../commands.js';
import { offerTask } from './lifecycle.js';
import type { AutomaticTask } from './task-rows.js';

const backOffFactor = 4;
const longestBackOffMs = 15 * 60_000;
const lapsesBeforeIncident = 5;

export function failTask(file: CaseFile, task: AutomaticTask, failure: TracedFailure, permanent: boolean): void {
  note(file, task, failure, { failures: task.failures + 1 });
  const attempts = task.spec.retry?.attempts ?? file.policy.attempts;
  if (permanent || task.failures >= attempts) giveUp(file, task, failure);
  else file.putTask(task, { status: 'retrying', holder: null, wakeAt: file.inMs(delayMs(file, task)) });
}

/** The task's worker has died, frozen or lost the database. */
export function lapseLease(file: CaseFile, task: AutomaticTask): void {
  const failure = {
    code: 'WORKER_LOST',
    message: `Worker ${task.holder} stopped renewing its lease on task "${task.elementId}".`,
    fix: 'See whether the handler crashes its process or blocks the event loop, then retry the incident.',
  };
  note(file, task, failure, { lapses: task.lapses + 1 });
  if (task.lapses >= lapsesBeforeIncident) giveUp(file, task, failure);
  else offerTask(file, task);
}

function note(file: CaseFile, task: AutomaticTask, failure: TracedFailure, count: Partial<AutomaticTask>): void {
  file.putTask(task, { ...count, lastFailure: storableFailure(failure) });
  file.record(
    { actor: automaticUser },
    { type: 'TaskFailed', elementId: task.elementId, taskId: task.id, code: failure.code },
  );
}

function giveUp(file: CaseFile, task: AutomaticTask, failure: TracedFailure): void {
  file.putTask(task, { status: 'failed', holder: null, wakeAt: null });
  raiseIncident(
    file,
    { actor: automaticUser, lane: task.lane },
    { elementId: task.elementId, taskId: task.id, failure },
  );
}

/** Jitter only lengthens a delay, so a model's "not before" holds. It spreads out tasks that one outage failed together. */
function delayMs({ policy }: CaseFile, { spec, failures }: AutomaticTask): number {
  const modelled = spec.retry?.delaysMs ?? [];
  const backOff = Math.min(policy.firstRetryDelayMs * backOffFactor ** (failures - 1), longestBackOffMs);
  const delay = modelled[failures - 1] ?? modelled.at(-1) ?? backOff;
  return Math.round(delay * (1 + Math.random() / 5));
}
