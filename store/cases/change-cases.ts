import { saveArchivals } from '../archiving/schedule.js';
import { saveItemResults } from '../batches/results.js';
import { arrayOf } from '../database/columns.js';
import type { Queries, Transaction } from '../database/database.js';
import { DatabaseUnavailable } from '../database/errors.js';
import { caseEventOf } from '../events/case-events.js';
import { parkedOf, saveParked } from '../lock/parked-rows.js';
import { runParked } from '../lock/parking.js';
import { type Pause, pausesInForce } from '../lock/pauses.js';
import { type Address, KeyLocks } from '../messages/address.js';
import { correlate } from '../messages/correlate.js';
import type { Letter } from '../messages/post.js';
import { refreshMetadata } from '../metadata/refresh.js';
import { type Outgoing, saveOutgoing } from '../outbox.js';
import { otherModelsOf } from '../running-cases/targets.js';
import { saveTimers } from '../scheduler/timers.js';
import type { Store } from '../store.js';
import { liveTasksOf, saveTasks } from '../tasks/task-rows.js';
import { TransactionSpans } from '../telemetry/transaction-spans.js';
import { Blame } from './blame.js';
import { dataOf } from './case-data.js';
import { type CaseContents, CaseFile } from './case-file.js';
import { lockCaseRows, saveCaseRows } from './case-rows.js';
import { glanceAt } from './glance.js';
import { appendHistory, closeEntries } from './history.js';
import { openIncidentsOf, saveIncidents } from './incidents.js';
import { outgoingOf } from './outgoing.js';

export interface CaseTransaction {
  store: Store;
  tx: Transaction;
  /** The locked cases by id. A file that is added here is inserted. */
  files: Map<string, CaseFile>;
  pauses: Pause[];
  /** The messages and signals that were posted. */
  letters: Letter[];
  /** Where messages have come back into the buffer. */
  toRoute: Address[];
  keyLocks: KeyLocks;
  blame: Blame;
  spans: TransactionSpans;
  /** Records for the outbox, besides those of the files. */
  outgoing: Outgoing[];
  /** They run after all that has waited for the cases' locks. */
  lastSteps: (() => void)[];
}

/**
 * The transaction in which cases change: lock and read them, let `work` change them in memory, write what changed.
 * All that belongs to a case is read after its row is locked, so a check in `work` is a compare-and-set.
 * Whatever `work` has unblocked runs before the commit, so no parked command or buffered message is ever forgotten.
 * The number of statements does not depend on the number of cases.
 */
export async function changeCases<Result>(
  store: Store,
  caseIds: string[],
  work: (transaction: CaseTransaction) => Result | Promise<Result>,
): Promise<Result> {
  const ids = [...new Set(caseIds)];
  const blame = new Blame();
  let isBatch = ids.length > 1;
  for (;;) {
    try {
      const { result, files, spans, sent } = await store.db.transaction(
        async (tx, locked) => {
          const transaction = await openFiles(store, tx, locked, blame);
          const result = await work(transaction);
          isBatch ||= transaction.letters.length > 1;
          const { files, spans } = transaction;
          for (const file of files.values()) runParked(file);
          await correlate(transaction);
          for (const step of transaction.lastSteps) step();
          for (const file of files.values()) refreshMetadata(file);
          return { result, files, spans, sent: save(transaction, locked.glance.epoch) };
        },
        (reads: Queries) => lockAndRead(store, reads, ids),
      );
      if (sent > 0) store.hints.emit('sent');
      store.hints.emit('changed', files);
      spans.endAll();
      for (const { changes } of files.values()) {
        for (const { fields, message } of changes.notices) store.log.warn(fields, message);
      }
      return result;
    } catch (error) {
      // Callers halve a batch that fails, until the case or message at fault is alone.
      if (error instanceof DatabaseUnavailable || isBatch || !blame.shift(error as Error)) throw error;
    }
  }
}

async function lockAndRead({ recentData }: Store, reads: Queries, caseIds: string[]) {
  const ids = arrayOf('uuid', caseIds);
  // Separate statements: one that has waited for a lock would read the other tables as they were before the wait.
  const [rows, tasks, glance] = await Promise.all([
    caseIds.length > 0 ? lockCaseRows(reads, ids, recentData.knownFor(caseIds)) : [],
    caseIds.length > 0 ? liveTasksOf(reads, ids) : [],
    glanceAt(reads, ids),
  ]);
  return { rows, tasks, glance };
}

async function openFiles(
  store: Store,
  tx: Transaction,
  { rows, tasks, glance }: Awaited<ReturnType<typeof lockAndRead>>,
  blame: Blame,
): Promise<CaseTransaction> {
  const { catalogs, policy } = store;
  const { heldUp, hasPauses } = glance;
  blame.beginTransaction();
  catalogs.noteCount(tx, glance.deployedVersions);
  const [incidents, parked, pauses] = await Promise.all([
    heldUp.length > 0 ? openIncidentsOf(tx, heldUp) : [],
    heldUp.length > 0 ? parkedOf(tx, heldUp) : [],
    hasPauses ? pausesInForce(tx) : [],
  ]);
  const withMail = new Set(glance.withMail);
  const contents = new Map<string, CaseContents>(
    rows.map((row) => [row.id, { row, tasks: [], incidents: [], parked: [], hasMailComing: withMail.has(row.id) }]),
  );
  for (const task of tasks) contents.get(task.caseId)?.tasks.push(task);
  for (const incident of incidents) contents.get(incident.caseId)?.incidents.push(incident);
  for (const entry of parked) contents.get(entry.command.caseId)?.parked.push(entry);

  const spans = new TransactionSpans(store.db.namespace);
  const files = new Map<string, CaseFile>();
  for (const [id, content] of contents) {
    const caseModels = await catalogs.forCase(tx, content.row, otherModelsOf(content));
    files.set(id, new CaseFile(content, caseModels, { policy, pauses, blame, spans, now: tx.now }));
  }
  return {
    store,
    tx,
    files,
    pauses,
    letters: [],
    toRoute: [],
    keyLocks: new KeyLocks(tx),
    blame,
    spans,
    outgoing: [],
    lastSteps: [],
  };
}

/** Returns how many records went into the outbox. */
function save({ store, tx, spans, ...transaction }: CaseTransaction, epoch: number): number {
  const files = [...transaction.files.values()];
  const moved = files.filter((file) => file.hasChanged);
  const entries = moved.flatMap(closeEntries);
  for (const { row } of files) store.recentData.note(row.id, row.dataId, dataOf(row));
  const events = entries.map((entry) => {
    const event = caseEventOf(store, entry, { epoch, republished: false });
    return Object.assign(event, { traceparent: transaction.files.get(event.key)?.traceparent });
  });
  const outgoing = [...files.flatMap((file) => outgoingOf(store, file)), ...events, ...transaction.outgoing].map(
    (record) => spans.send(record),
  );

  tx.endWith([
    ...saveCaseRows(files),
    ...appendHistory(entries),
    ...saveTimers(moved),
    ...saveArchivals(moved),
    ...saveTasks(files),
    ...saveIncidents(files),
    ...saveParked(files),
    ...saveItemResults(files),
    ...saveOutgoing(outgoing),
  ]);
  return outgoing.length;
}
