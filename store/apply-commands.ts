import { keepForRetry } from './cases/actions.js';
import type { CaseFile } from './cases/case-file.js';
import { changeCases } from './cases/change-cases.js';
import type { Command } from './commands.js';
import { admitToInbox } from './inbox.js';
import { submit } from './lock/parking.js';
import type { Store } from './store.js';

/** Applies or parks each command once, in order, in one transaction: inbox, cases, history and outbox commit together. */
export function applyCommands(store: Store, commands: Command[]): Promise<void> {
  return onceEach(store, commands, submit);
}

/** For a command that broke its transaction even when alone. */
export function keepAsIncident(store: Store, command: Command, error: Error): Promise<void> {
  return onceEach(store, [command], (file) => keepForRetry(file, command, error));
}

function onceEach(
  store: Store,
  commands: Command[],
  effect: (file: CaseFile, command: Command) => void,
): Promise<void> {
  const caseIds = commands.map((command) => command.caseId);
  const commandIds = commands.map((command) => command.id);
  return changeCases(store, caseIds, async ({ tx, files }) => {
    const unseen = await admitToInbox(tx, commandIds);
    for (const command of commands) {
      if (!unseen.delete(command.id)) continue;
      const file = files.get(command.caseId);
      if (!file) throw new Error(`There is no case ${command.caseId}.`);
      if (command.action.type === 'Continue') file.row.continuations--;
      effect(file, command);
    }
  });
}
