import { catches, errorForFailure, UNAVAILABLE } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import { raiseIncident, storableFailure } from '../cases/incidents.js';
import { bySystem, type Cause } from '../commands.js';
import { handIn } from './completion.js';
import { offerTask } from './lifecycle.js';
import type { AutomaticTask, TaskFailure, TaskRow } from './task-rows.js';
import { aboutTask, endAttempt } from './task-steps.js';

const backOffFactor = 4;
const longestBackOffMs = 15 * 60_000;
const lapsesBeforeIncident = 5;

export const causeOf = ({ lane }: TaskRow): Cause => bySystem(lane);

export const attemptsLeft = ({ policy }: CaseFile, { spec, failures }: AutomaticTask): number =>
  (spec.retry?.attempts ?? policy.attempts) - failures;

/** A worker that fetches over HTTP counts its own retries, in place of the model. */
export interface WorkersTerms {
  retries: number;
  delayMs: number;
  /** For the model's error rules. */
  details?: string;
}

/** The task keeps the case's lock, through its retries and its incident. */
export function failTask(
  file: CaseFile,
  task: AutomaticTask,
  failure: TaskFailure,
  permanent: boolean,
  terms?: WorkersTerms,
): void {
  note(file, task, failure, { failures: task.failures + 1 });
  const error = errorForFailure(file.at(task), storableFailure(failure).message, terms?.details);
  if (error) file.enqueue(causeOf(task), handIn(file, task, { variables: {}, error }));
  else if (permanent) giveUp(file, task, failure);
  else if ((terms?.retries ?? attemptsLeft(file, task)) <= 0) runOut(file, task, failure);
  else if (terms?.delayMs === 0) offerTask(file, task);
  else
    file.putTask(task, {
      status: 'retrying',
      holder: null,
      wakeAt: file.inMs(terms?.delayMs ?? delayMs(file, task, failure)),
    });
}

/** The task's worker has died, frozen or lost the database. */
export function lapseLease(file: CaseFile, task: AutomaticTask): void {
  const failure = {
    code: 'WORKER_LOST',
    message: `Worker ${task.holder} stopped renewing its lease on task "${task.elementId}".`,
    fix: task.external
      ? 'See whether the worker runs, and whether its lockDuration is long enough.'
      : 'See whether the handler crashes its process or blocks the event loop, then retry the incident.',
  };
  note(file, task, failure, { lapses: task.lapses + 1 });
  // As in Camunda, a lock may expire any number of times, and its worker's result counts until another has the task.
  if (task.external) offerTask(file, task, { holder: task.holder });
  else if (task.lapses >= lapsesBeforeIncident) runOut(file, task, failure);
  else offerTask(file, task);
}

/** The case has changed under an inline task, so that its results no longer fit. That is no fault of its handlers. */
export function redoOutdated(file: CaseFile, task: AutomaticTask): void {
  const failure = {
    code: 'RESULTS_OUTDATED',
    message: `When the results of "${task.elementId}" came, the case took another way than when its handlers were called.`,
    fix: 'See whether a function of the project gives different answers for the same arguments, then retry the incident.',
  };
  note(file, task, failure, { lapses: task.lapses + 1 });
  if (task.lapses >= lapsesBeforeIncident) giveUp(file, task, failure);
  else offerTask(file, task);
}

function note(file: CaseFile, task: AutomaticTask, failure: TaskFailure, count: Partial<AutomaticTask>): void {
  const { code, elementId, modelKey, callId } = failure;
  file.putTask(task, { ...count, lastFailure: { ...storableFailure(failure), elementId, modelKey, callId } });
  file.record(causeOf(task), { type: 'TaskFailed', ...aboutTask(task, failure), ...endAttempt(file, task), code });
}

function runOut(file: CaseFile, task: AutomaticTask, failure: TaskFailure): void {
  // For an inline task the worker decides this, since the stretch goes on after the error.
  const isCaught = !task.spec.inline && catches(file.at(task), { kind: 'error', code: UNAVAILABLE });
  const error = { code: UNAVAILABLE, message: storableFailure(failure).message };
  if (isCaught) file.enqueue(causeOf(task), handIn(file, task, { variables: {}, error }));
  else giveUp(file, task, failure);
}

export function giveUp(file: CaseFile, task: AutomaticTask, failure: TaskFailure): void {
  file.putTask(task, { status: 'failed', holder: null, wakeAt: null });
  raiseIncident(file, causeOf(task), { ...aboutTask(task, failure), failure });
}

/** Jitter only lengthens a delay, so a model's "not before" holds. It spreads out tasks that one outage failed together. */
function delayMs({ policy }: CaseFile, { spec, failures }: AutomaticTask, { retryAfterMs = 0 }: TaskFailure): number {
  const modelled = spec.retry?.delaysMs ?? [];
  const backOff = Math.min(policy.firstRetryDelayMs * backOffFactor ** (failures - 1), longestBackOffMs);
  const delay = Math.max(modelled[failures - 1] ?? modelled.at(-1) ?? backOff, retryAfterMs);
  return Math.round(delay * (1 + Math.random() / 5));
}
