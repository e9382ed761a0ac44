import { noteItemResult } from '../batches/results.js';
import type { Command } from '../commands.js';
import { Refusal } from '../refusal.js';
import { resumeTask } from '../tasks/claims.js';
import { completeTask } from '../tasks/completion.js';
import { handInForBatch } from '../tasks/user-tasks.js';
import type { CaseFile } from './case-file.js';
import { deliverMessage, fireTimer } from './events.js';
import { raiseIncident } from './incidents.js';
import { planRepair } from './repairs.js';
import { adopt, CommandFailed, decide } from './run-engine.js';

/**
 * Runs a command whose turn has come. It ends in one of three ways: applied, refused because it no longer fits the
 * case, or kept in an incident. Each action checks and decides before it changes anything.
 */
export function runCommand(file: CaseFile, command: Command): void {
  try {
    act(file, command);
    noteItemResult(file, command, 'applied');
  } catch (error) {
    if (error instanceof CommandFailed) keepForRetry(file, command, error);
    else if (error instanceof Refusal) refuse(file, command, error);
    else throw error;
  }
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
    case 'DeliverMessage':
      deliverMessage(file, command, action);
      break;
    default:
      planRepair(file, command, action)();
  }
}

function refuse(file: CaseFile, command: Command, refusal: Refusal): void {
  file.record(command, { type: 'CommandRefused', commandId: command.id, code: refusal.code });
  noteItemResult(file, command, 'refused', refusal);
}

/** Later commands for the case wait behind this incident. */
export function keepForRetry(file: CaseFile, command: Command, error: Error): void {
  const { action } = command;
  const { failure } = error instanceof CommandFailed ? error : CommandFailed.by(error);
  const task = 'taskId' in action ? file.tasks.get(action.taskId) : undefined;
  raiseIncident(file, command, { elementId: task?.elementId, taskId: task?.id, failure, command });
  noteItemResult(file, command, 'failed', failure);
}
