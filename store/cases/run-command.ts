import { noteItemResult } from '../batches/results.js';
import type { Command } from '../commands.js';
import { noteFate } from '../messages/message-rows.js';
import { Refusal } from '../refusal.js';
import { resumeTask } from '../tasks/claims.js';
import { completeTask } from '../tasks/completion.js';
import { escalate } from '../tasks/escalations.js';
import { reviewPhases } from '../tasks/held-tasks.js';
import { runTaskListeners } from '../tasks/listeners.js';
import { withdrawOneOff } from '../tasks/one-offs.js';
import { aboutTask } from '../tasks/task-steps.js';
import { handInForBatch } from '../tasks/user-tasks.js';
import { noteEnded } from '../verify/evidence.js';
import type { CaseFile } from './case-file.js';
import { raiseIncident, type TracedFailure } from './incidents.js';
import { isRepair, planRepair } from './repairs.js';
import { adopt, CommandFailed, decide } from './run-engine.js';
import { deliver, fireTimer } from './triggers.js';

/**
 * Runs a command whose turn has come. It ends in one of three ways: applied, refused because it no longer fits the
 * case, or kept in an incident. Each action checks and decides before it changes anything.
 */
export function runCommand(file: CaseFile, command: Command): void {
  const earlier = new Set(file.incidents.keys());
  try {
    const blamed = file.blame?.next();
    if (blamed) throw CommandFailed.by(blamed);
    act(file, command);
    noteEnded(file, command);
  } catch (error) {
    if (!(error instanceof Refusal || error instanceof CommandFailed)) throw error;
    const failure = error instanceof Refusal ? error : error.failure;
    // A repair that was kept would hold up the case. Its operator can simply give it again. An archived case keeps no data.
    if (error instanceof Refusal || isRepair(command.action) || file.row.archivedAt) {
      refuse(file, command, failure);
      return;
    }
    keepForRetry(file, command, failure);
  }
  const raised = [...file.incidents.values()].find(({ id }) => !earlier.has(id));
  noteItemResult(file, command, raised ? 'failed' : 'applied', raised?.failure);
}

function act(file: CaseFile, command: Command): void {
  const { action } = command;
  switch (action.type) {
    case 'CompleteTask':
      completeTask(file, command, action);
      break;
    case 'HandInTask':
      handInForBatch(file, command, action);
      break;
    case 'ResumeTask':
      resumeTask(file, action.taskId);
      break;
    case 'Continue':
      adopt(file, command, decide(file, action));
      break;
    case 'FireTimer':
      fireTimer(file, command, action);
      break;
    case 'Escalate':
      escalate(file, command, action);
      break;
    case 'RunTaskListeners':
      runTaskListeners(file, command, action);
      break;
    case 'WithdrawTask':
      withdrawOneOff(file, command, action);
      break;
    case 'ReviewPhases':
      reviewPhases(file, command, action);
      break;
    case 'DeliverMessage':
    case 'DeliverSignal':
      deliver(file, command, action);
      noteFate(file, command, 'delivered');
      break;
    case 'CheckMail':
      file.mail.toCheck.push(...action.addresses);
      break;
    case 'TakeMessage':
      throw new Error('Only "correlate" takes a message.');
    default:
      planRepair(file, command, action)();
  }
}

function refuse(file: CaseFile, command: Command, refusal: TracedFailure): void {
  file.record(command, { type: 'CommandRefused', commandId: command.id, code: refusal.code });
  noteEnded(file, command);
  noteItemResult(file, command, 'refused', refusal);
  if (refusal.code === 'MESSAGE_NOT_AWAITED') noteFate(file, command, 'expired', 'NOT_AWAITED');
  else noteFate(file, command, 'unmatched', refusal.code);
}

/** Later commands for the case wait behind this incident. */
function keepForRetry(file: CaseFile, command: Command, failure: TracedFailure): void {
  const { action } = command;
  const task = 'taskId' in action ? file.tasks.get(action.taskId) : undefined;
  raiseIncident(file, command, { ...(task && aboutTask(task)), failure, command });
  noteFate(file, command, 'delivered', 'IN_INCIDENT');
}
