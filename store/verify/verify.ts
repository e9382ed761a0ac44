import { retentionState } from '../retention/state.js';
import type { Store } from '../store.js';
import { pagesOfCases, readExhibits } from './exhibits.js';
import { lossBy, withFates } from './fates.js';
import { checkJournal, type Journal } from './journal.js';
import { checkLists } from './lists.js';
import { pagesOfOutbox } from './outbox-pages.js';
import {
  checkAttempts,
  checkCommandsEndedOnce,
  checkMessagesTakenOnce,
  checkNumbers,
  checkTasksEndedOnce,
  checkTimers,
} from './rules/history.js';
import { checkLock } from './rules/lock.js';
import { checkWaits } from './rules/waits.js';
import { type Awaited, awaitedBy, checkUnderWay } from './under-way.js';
import { Tally, type Verdict } from './verdict.js';

export interface VerifyOptions {
  /** Nothing is on its way any more, so whatever has not arrived is lost. */
  atRest?: boolean;
  acknowledged?: Journal;
  signal?: AbortSignal;
}

/**
 * Judges a namespace by its history. It only reads, a page at a time and each page in a snapshot of its own, so it may
 * run beside live work: without `atRest` every check holds after every commit.
 */
export async function verify(
  store: Store,
  { atRest = false, acknowledged, signal }: VerifyOptions = {},
): Promise<Verdict> {
  const tally = new Tally(signal);
  if (acknowledged) await checkJournal(store, acknowledged, tally, atRest);
  else tally.leaveOut('no-journal');
  await checkCases(store, tally, atRest);
  await checkOutbox(store, tally, atRest);
  await checkLists(store, tally, atRest);
  if (!atRest) tally.leaveOut('not-at-rest');
  if ((await retentionState(store.db)).deletedThrough) tally.leaveOut('deleted');
  return tally.verdict;
}

/** The outbox has no index by case, so it is read once for this many. */
const awaitedAtOnce = 20_000;

async function checkCases(store: Store, tally: Tally, atRest: boolean): Promise<void> {
  const lastStarts = new Map<string, number>();
  const awaited: Awaited[] = [];
  for await (const ids of pagesOfCases(store.db)) {
    for (const exhibit of await readExhibits(store.db, ids)) {
      if (exhibit.isErased) tally.leaveOut('erased', 1);
      checkNumbers(exhibit, tally);
      checkCommandsEndedOnce(exhibit, tally);
      checkMessagesTakenOnce(exhibit, tally);
      checkTasksEndedOnce(exhibit, tally);
      checkAttempts(exhibit, tally);
      checkTimers(exhibit, tally, lastStarts);
      checkLock(exhibit, tally);
      checkWaits(exhibit, tally, atRest);
      awaited.push(...awaitedBy(exhibit));
    }
    if (awaited.length >= awaitedAtOnce) await checkUnderWay(store, awaited.splice(0), tally, atRest);
  }
  await checkUnderWay(store, awaited, tally, atRest);
}

async function checkOutbox(store: Store, tally: Tally, atRest: boolean): Promise<void> {
  for await (const page of pagesOfOutbox(store)) {
    // A reminder to check the mail may rightly find none, and then leaves no trace.
    const commands = page.commands.filter(({ action }) => action.type !== 'CheckMail');
    tally.count('nothing-lost', commands.length);
    for (const [{ caseId, id, action }, fate] of await withFates(store.db, commands)) {
      if (fate === 'removed') tally.leaveOut('removed', 1);
      else if (fate !== 'known' && (fate !== 'pending' || atRest))
        tally.report('nothing-lost', caseId, `Command ${id} (${action.type}) ${lossBy[fate]}.`);
    }
  }
}
