import { externalPool } from '../../schemas/topics.js';
import { isUnderKey } from '../archiving/sweep.js';
import type { Command } from '../commands.js';
import type { Store } from '../store.js';
import type { CheckName } from './checks.js';
import { type Exhibit, keptActionsIn, liveTasksIn, readExhibits } from './exhibits.js';
import { pagesOfOutbox } from './outbox-pages.js';
import { slices } from './slices.js';
import type { Tally } from './verdict.js';

/** Something that a case waits for, and that only a record on a topic can bring. */
export interface Awaited {
  caseId: string;
  /** Names the record, as `nameOf` does. */
  record: string;
  /** Changes once that record has been consumed. */
  revision: string | number;
  check: CheckName;
  what: string;
}

export function awaitedBy(exhibit: Exhibit): Awaited[] {
  const { id: caseId, tokens, messages, sequence } = exhibit;
  const awaited: Awaited[] = [];
  const kept = new Set(keptActionsIn(exhibit).map((action) => nameOf(caseId, action)));
  const add = (record: string, revision: string | number, check: CheckName, what: string) => {
    if (!kept.has(record)) awaited.push({ caseId, record, revision, check, what });
  };
  for (const { id, status, spec, revision } of liveTasksIn(exhibit)) {
    if (status === 'completing') add(`result ${id}`, revision, 'nothing-lost', `The result of task ${id}`);
    if (status === 'open' && spec.kind === 'automatic' && spec.pool !== externalPool)
      add(`task ${id}`, revision, 'no-case-stuck', `Task ${id}`);
  }
  for (const { id, isDeferred, elementKey } of tokens)
    if (isDeferred) add(`token ${caseId} ${id}`, sequence, 'no-case-stuck', `The continuation at "${elementKey}"`);
  for (const { id, status, reason, revision } of messages)
    if (status === 'routed' && !reason) add(`mail ${caseId}`, revision, 'nothing-lost', `Message ${id}`);
  return awaited;
}

function nameOf(caseId: string, action: Command['action']): string | undefined {
  if (action.type === 'CompleteTask') return `result ${action.taskId}`;
  if (action.type === 'Continue') return `token ${caseId} ${action.tokenId}`;
  if (action.type === 'CheckMail' || 'messageId' in action) return `mail ${caseId}`;
}

/**
 * An outbox row is kept until it has been consumed. So what has no row, and is still awaited in the same way after the
 * outbox was read, will never come. At rest nothing else will either.
 */
export async function checkUnderWay(store: Store, awaited: Awaited[], tally: Tally, atRest: boolean): Promise<void> {
  if (awaited.length === 0) return;
  const missing = new Set(awaited.map(({ record }) => record));
  for await (const { commands, taskIds } of atRest ? [] : pagesOfOutbox(store, casesOf(awaited))) {
    for (const { caseId, action } of commands) missing.delete(nameOf(caseId, action) ?? '');
    for (const id of taskIds) missing.delete(`task ${id}`);
  }
  const suspects = awaited.filter(({ record }) => missing.has(record));
  const before = new Set(suspects.map(fingerprintOf));

  for await (const ids of slices(casesOf(suspects), 100)) {
    const exhibits = await readExhibits(store.db, ids);
    const letters = await lettersOf(store, ids);
    for (const { caseId, check, what } of exhibits.flatMap(awaitedBy).filter((it) => before.has(fingerprintOf(it)))) {
      const letter = letters.get(caseId);
      if (!letter) tally.report(check, caseId, `${what} ${atRest ? 'has not arrived' : 'is not in the outbox'}.`);
      else if (atRest && letter.isDiscarded)
        tally.report(
          'no-case-stuck',
          caseId,
          `${what} has not arrived. Replay the discarded dead letter ${letter.id}.`,
        );
    }
  }
}

const casesOf = (awaited: Awaited[]): string[] => [...new Set(awaited.map(({ caseId }) => caseId))];

const fingerprintOf = ({ record, revision }: Awaited): string => `${record} ${revision}`;

/** A record that was set aside is not lost: an operator sees it. Gives one for each case, an open one if there is any. */
async function lettersOf({ db }: Store, caseIds: string[]): Promise<Map<string, { id: string; isDiscarded: boolean }>> {
  const rows = await db.query<{ caseId: string; id: string; isDiscarded: boolean }>(
    `select convert_from(key, 'UTF8') as "caseId", id, status = 'discarded' as "isDiscarded" from caseline.dead_letters
     where ${isUnderKey('$1')} and status <> 'replayed' order by 3 desc`,
    [caseIds],
  );
  return new Map(rows.map((row) => [row.caseId, row]));
}
