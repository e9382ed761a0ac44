import type { Fault } from '../schemas/codec.js';
import { sweepLater } from './archiving/sweep.js';
import { changeCases } from './cases/change-cases.js';
import type { Command } from './commands.js';
import { admitToInbox, tooOldForInbox } from './inbox.js';
import { submit } from './lock/parking.js';
import { loadTarget } from './running-cases/targets.js';
import type { Store } from './store.js';

/**
 * Applies or parks each command once, in order, in one transaction: inbox, cases, history and outbox commit together.
 * Returns those that are too old to tell from a repeat, unless an operator has `replayed` their ids.
 */
export function applyCommands(
  store: Store,
  commands: Command[],
  replayed: ReadonlySet<string> = new Set(),
): Promise<Map<Command, Fault>> {
  const caseIds = commands.map((command) => command.caseId);
  const commandIds = commands.map((command) => command.id);
  return changeCases(store, caseIds, async ({ tx, files, spans }) => {
    const { unseen, tooOld } = await admitToInbox(tx, commandIds, replayed);
    for (const command of commands) {
      if (!unseen.delete(command.id)) continue;
      const file = files.get(command.caseId);
      if (!file) throw new Error(`There is no case ${command.caseId}.`);
      if (command.action.type === 'MigrateCase') await loadTarget(store.catalogs, tx, file, command.action);
      file.noteArrival(command);
      spans.under(command, () => submit(file, command));
    }
    // A late command leaves its data in the outbox, and perhaps in a message.
    await sweepLater(
      tx,
      [...files.values()].flatMap(({ id, row }) => (row.archivedAt ? id : [])),
    );
    return new Map(commands.flatMap((command) => (tooOld.has(command.id) ? [[command, tooOldForInbox]] : [])));
  });
}
