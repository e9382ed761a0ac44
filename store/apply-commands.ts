import type { CaseFile } from './cases/case-file.js';
import { changeCases } from './cases/change-cases.js';
import { raiseIncident, resolveIncident } from './cases/incidents.js';
import { runEngine } from './cases/run-engine.js';
import type { ActionOf, Command } from './commands.js';
import { admitToInbox } from './inbox.js';
import { Refusal } from './refusal.js';
import type { Store } from './store.js';
import { endTask, offerTask } from './tasks/lifecycle.js';

/** Applies each command once, in order, in one transaction: inbox, cases, history and outbox commit together. */
export function applyCommands(store: Store, commands: Command[]): Promise<void> {
  return onceEach(store, commands, apply);
}

/** For a command that broke its transaction even when alone. It is kept in an incident, from which it can be retried. */
export function keepAsIncident(store: Store, command: Command, error: Error): Promise<void> {
  const failure =
    error instanceof Refusal
      ? error
      : {
          code: 'COMMAND_FAILED',
          message: `Command ${command.action.type} could not be applied: ${error.message}`,
          fix: 'Mend the cause, then retry the incident.',
          stack: error.stack,
        };
  return onceEach(store, [command], (file) => {
    const task = 'taskId' in command.action ? file.tasks.get(command.action.taskId) : undefined;
    raiseIncident(file, command, { elementId: task?.elementId, taskId: task?.id, failure, command });
  });
}

function onceEach(
  store: Store,
  commands: Command[],
  effect: (file: CaseFile, command: Command) => void,
): Promise<void> {
  const caseIds = commands.map((command) => command.caseId);
  return changeCases(store, caseIds, async ({ tx, files }) => {
    const unseen = await admitToInbox(
      tx,
      commands.map((command) => command.id),
    );
    for (const command of commands) {
      if (!unseen.delete(command.id)) continue;
      const file = files.get(command.caseId);
      if (!file) throw new Error(`There is no case ${command.caseId}.`);
      effect(file, command);
    }
  });
}

function apply(file: CaseFile, command: Command): void {
  const { action } = command;
  switch (action.type) {
    case 'CompleteTask':
      completeTask(file, command, action);
      break;
    case 'Continue':
      runEngine(file, command, action);
      break;
    case 'RetryIncident':
      retryIncident(file, command, action);
      break;
    default:
      action satisfies never;
  }
}

function completeTask(
  file: CaseFile,
  command: Command,
  { taskId, attempt, variables }: ActionOf<'CompleteTask'>,
): void {
  const task = file.tasks.get(taskId);
  if (task?.status !== 'completing' || task.attempt !== attempt) {
    file.record(command, { type: 'ResultRefused', taskId, code: 'ATTEMPT_SUPERSEDED' });
    return;
  }
  endTask(file, command, task);
  runEngine(
    file,
    { actor: command.actor, lane: file.row.lane },
    { type: 'CompleteTask', tokenId: task.tokenId, variables },
  );
}

function retryIncident(file: CaseFile, command: Command, { incidentId }: ActionOf<'RetryIncident'>): void {
  const incident = file.incidents.get(incidentId);
  if (!incident) {
    file.record(command, { type: 'CommandRefused', incidentId, code: 'INCIDENT_RESOLVED' });
    return;
  }
  resolveIncident(file, command, incident);
  const task = file.tasks.get(incident.taskId ?? '');
  if (incident.command) apply(file, incident.command);
  else if (task) offerTask(file, task, { failures: 0, lapses: 0 });
}
