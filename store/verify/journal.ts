import type { Store } from '../store.js';
import { type CommandRef, lossBy, withFates } from './fates.js';
import { mayBeDeleted, mayBePruned } from './horizons.js';
import { pagesOfOutbox } from './outbox-pages.js';
import { slices } from './slices.js';
import type { Acknowledged, Tally } from './verdict.js';

export type Journal = Iterable<Acknowledged> | AsyncIterable<Acknowledged>;

const linesAtOnce = 1000;
const pendingAtOnce = 20_000;

/** Only a client knows what it was promised, if the database has since forgotten it. */
export async function checkJournal(store: Store, journal: Journal, tally: Tally, atRest: boolean): Promise<void> {
  const pending: CommandRef[] = [];
  for await (const lines of slices(journal, linesAtOnce)) {
    tally.count('nothing-lost', lines.length);
    const starts = lines.flatMap((line) => (line.kind === 'start' ? line.caseId : []));
    for (const id of await lostFrom(store, 'cases', starts, tally))
      tally.report('nothing-lost', id, 'Its start was acknowledged, and it does not exist.');

    // The row says what became of a message, and its case is held to that.
    const messages = lines.flatMap((line) => (line.kind === 'message' || line.kind === 'signal' ? line.id : []));
    for (const id of await lostFrom(store, 'messages', messages, tally))
      tally.report('nothing-lost', null, `Message ${id} was acknowledged, and does not exist.`);

    const commands = lines.flatMap((line) => ('commandId' in line ? { caseId: line.caseId, id: line.commandId } : []));
    for (const [command, fate] of await withFates(store.db, commands)) {
      if (fate === 'removed') tally.leaveOut('removed', 1);
      else if (fate === 'pending' && !atRest) pending.push(command);
      else if (fate !== 'known') reportLost(tally, command, lossBy[fate]);
    }
    if (pending.length >= pendingAtOnce) await checkPending(store, pending.splice(0), tally);
  }
  await checkPending(store, pending, tally);
}

/** A command leaves the outbox only after it has reached its case, so its fate is asked again afterwards. */
async function checkPending(store: Store, pending: CommandRef[], tally: Tally): Promise<void> {
  if (pending.length === 0) return;
  const missing = new Map(pending.map((command) => [command.id, command]));
  const caseIds = pending.map(({ caseId }) => caseId);
  for await (const { commands } of pagesOfOutbox(store, caseIds)) for (const { id } of commands) missing.delete(id);
  for await (const commands of slices(missing.values(), linesAtOnce)) {
    for (const [command, fate] of await withFates(store.db, commands)) {
      if (fate === 'removed') tally.leaveOut('removed', 1);
      else if (fate !== 'known') reportLost(tally, command, 'is neither in its case nor in the outbox');
    }
  }
}

const reportLost = (tally: Tally, { caseId, id }: CommandRef, how: string): void =>
  tally.report('nothing-lost', caseId, `Command ${id} was acknowledged, and ${how}.`);

async function lostFrom(
  { db, policy }: Store,
  table: 'cases' | 'messages',
  ids: string[],
  tally: Tally,
): Promise<string[]> {
  if (ids.length === 0) return [];
  const isOld = table === 'cases' ? mayBeDeleted('wanted.id') : mayBePruned('wanted.id', policy.retention.requestMs);
  const absent = await db.query<{ id: string; isOld: boolean }>(
    `select id, ${isOld} as "isOld" from unnest($1::uuid[]) as wanted (id)
     where not exists (select from caseline.${table} where id = wanted.id offset 0)`,
    [ids],
  );
  const lost = absent.flatMap(({ id, isOld }) => (isOld ? [] : id));
  if (lost.length < absent.length) tally.leaveOut('removed', absent.length - lost.length);
  return lost;
}
