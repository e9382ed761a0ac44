import { noteItemResult } from '../batches/results.js';
import type { Action, ActionOf, Cause, Command } from '../commands.js';
import { planCorrection } from '../dossier/corrections.js';
import { planEdit } from '../dossier/edit.js';
import { checkFit } from '../dossier/schema-check.js';
import { holdersOf } from '../lock/holders.js';
import { noteFate } from '../messages/message-rows.js';
import { Refusal } from '../refusal.js';
import { onLockedCase, type Receipt, type Request, receiptOf } from '../requests.js';
import { planMigration } from '../running-cases/migrate-case.js';
import { planMove } from '../running-cases/move-tokens.js';
import { loadTarget } from '../running-cases/targets.js';
import { applyCompletion, checkResult } from '../tasks/completion.js';
import { firstCallOf } from '../tasks/inline.js';
import { offerTask, reopenTask, unfinishedTask } from '../tasks/lifecycle.js';
import { isInline } from '../tasks/task-rows.js';
import { aboutTask } from '../tasks/task-steps.js';
import { noteEnded } from '../verify/evidence.js';
import type { CaseFile } from './case-file.js';
import { resolveIncidents } from './incidents.js';
import { runCommand } from './run-command.js';
import { adopt, decide, requireActive } from './run-engine.js';
import { subscriptionsFor } from './triggers.js';

/** Checks a repair against the case, and returns what carries it out. Until that is called, nothing has changed. */
type Plan<Name extends Action['type']> = (file: CaseFile, cause: Cause, action: ActionOf<Name>) => () => void;

const retryIncident: Plan<'RetryIncident'> = (file, cause, { incidentId, correction }) => {
  const incident = file.incidents.get(incidentId);
  if (!incident) {
    throw new Refusal(
      'INCIDENT_RESOLVED',
      `Incident ${incidentId} is resolved.`,
      'Read the case to see where it stands.',
    );
  }
  const correct = correction && planCorrection(file, cause, incident, correction);
  return () => {
    const command = correct ? correct() : incident.command;
    if (correct) file.record(cause, { type: 'DataCorrected', incidentId });
    resolveIncidents(file, cause, ({ id }) => id === incidentId);
    const lane = cause.lane === 'bulk' ? { lane: cause.lane } : {};
    const task = file.tasks.get(incident.taskId ?? '');
    if (command) runCommand(file, { ...command, ...lane });
    else if (task) offerTask(file, task, { failures: 0, lapses: 0, ...lane });
  };
};

const supplyResult: Plan<'SupplyResult'> = (file, cause, { taskId, variables }) => {
  const task = unfinishedTask(file, taskId);
  checkResult(file, variables);
  checkFit(file, { type: 'CompleteTask', tokenId: task.tokenId, variables });
  const about = aboutTask(task, task.lastFailure);
  const callId = task.lastFailure?.elementId
    ? task.lastFailure.callId
    : isInline(task) && firstCallOf(file, task)?.callId;
  if (isInline(task) && !callId) {
    throw new Refusal(
      'REQUEST_INVALID',
      `What failed is "${about.elementId}", which has no result.`,
      'Edit the dossier or mend the handlers, then retry the incident.',
    );
  }
  return () => {
    file.record(cause, { type: 'ResultSupplied', ...about });
    if (!callId) return applyCompletion(file, cause, task, { variables });
    // The handlers before it were rolled back with it, so the whole stretch runs again, less this handler.
    resolveIncidents(file, cause, (incident) => incident.taskId === taskId);
    const supplied = { ...task.supplied, [callId]: { variables } };
    // If the lock is being kept for it, that must still run out.
    offerTask(file, task, { failures: 0, lapses: 0, supplied, wakeAt: task.status === 'open' ? task.wakeAt : null });
  };
};

const discardCommand: Plan<'DiscardCommand'> = (file, cause, { commandId }) => {
  const entry = [...file.parked].find(({ command }) => command.id === commandId);
  const command =
    entry?.command ?? [...file.incidents.values()].find((each) => each.command?.id === commandId)?.command;
  if (!command) {
    throw new Refusal(
      'COMMAND_NOT_FOUND',
      `Command ${commandId} is neither parked in this case nor kept in one of its incidents.`,
      'Read the case to see what waits.',
    );
  }
  if (isNeeded(file, command)) {
    throw new Refusal(
      'COMMAND_NEEDED',
      `Without this ${command.action.type} command, a path of the case could never go on.`,
      'Mend the cause and retry, or cancel the case.',
    );
  }
  return () => {
    if (entry) file.removeParked(entry);
    resolveIncidents(file, cause, (incident) => incident.command === command);
    const evidence = command.action.type === 'FireTimer' ? { timer: command.action.tokenId } : undefined;
    file.record(cause, { type: 'CommandDiscarded', commandId, evidence });
    noteEnded(file, command);
    noteItemResult(file, command, 'refused', { code: 'COMMAND_DISCARDED', message: `${cause.actor} discarded it.` });
    noteFate(file, command, 'discarded');
    // Another message may now have the subscription that this one had.
    if (command.action.type === 'TakeMessage') file.mail.toCheck.push(command.action);
    const task = command.action.type === 'CompleteTask' && file.tasks.get(command.action.taskId);
    if (task) reopenTask(file, cause, task);
  };
};

function isNeeded(file: CaseFile, { action }: Command): boolean {
  if (action.type === 'FireTimer') return subscriptionsFor(file, action)[0]?.attachedTo === undefined;
  return ['Continue', 'ResumeTask', 'CheckMail', 'ReviewPhases'].includes(action.type);
}

const reopen: Plan<'ReopenTask'> = (file, cause, { taskId }) => {
  const task = unfinishedTask(file, taskId);
  return () => reopenTask(file, cause, task);
};

const unlockCase: Plan<'UnlockCase'> = (file, cause) => () => {
  file.record(cause, { type: 'CaseUnlocked' });
  for (const task of holdersOf(file)) {
    // Whoever is at work has read a dossier that others may now change, so that attempt must end.
    if (task.status === 'started') reopenTask(file, cause, task);
    else file.putTask(task, { lockedAt: null });
  }
};

const cancelCase: Plan<'CancelCase'> = (file, cause) => () => adopt(file, cause, decide(file, { type: 'Cancel' }));

const pauseCase: Plan<'PauseCase'> = (file, cause) => () => {
  file.row.pausedBy = cause.actor;
  file.record(cause, { type: 'CasePaused' });
};

const resumeCase: Plan<'ResumeCase'> = (file, cause) => () => {
  file.row.pausedBy = null;
  file.record(cause, { type: 'CaseResumed' });
};

const plans = {
  RetryIncident: retryIncident,
  EditDossier: planEdit,
  SupplyResult: supplyResult,
  DiscardCommand: discardCommand,
  ReopenTask: reopen,
  UnlockCase: unlockCase,
  CancelCase: cancelCase,
  PauseCase: pauseCase,
  ResumeCase: resumeCase,
  MigrateCase: planMigration,
  MoveTokens: planMove,
};

/** An operator's command. It passes the lock, incidents and pauses. */
export type Repair = ActionOf<keyof typeof plans>;

export const isRepair = (action: Action): action is Repair => action.type in plans;

export function planRepair(file: CaseFile, cause: Cause, repair: Repair): () => void {
  const carryOut = (plans[repair.type] as Plan<Repair['type']>)(file, cause, repair);
  // An incident may outlive its case, and a retry then only closes it.
  if (repair.type !== 'RetryIncident') requireActive(file);
  return carryOut;
}

/** Refuses at once a repair that does not fit the case now. It is checked again when it is applied. */
export function requestRepair(actor: string, caseId: string, repair: Repair): Request<Receipt> {
  const cause = { actor, lane: 'normal' } as const;
  return onLockedCase(caseId, async (file, { store, tx }) => {
    await loadTarget(store.catalogs, tx, file, repair);
    planRepair(file, cause, repair);
    return receiptOf(file.enqueue(cause, repair));
  });
}
