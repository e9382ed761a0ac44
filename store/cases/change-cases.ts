import { defaultPool, type Queue } from '../../schemas/topics.js';
import { saveItemResults } from '../batches/results.js';
import { toRecord } from '../commands.js';
import type { Transaction } from '../database/database.js';
import { parkedOf, saveParked } from '../lock/parked-rows.js';
import { runParked } from '../lock/parking.js';
import { addToOutbox, type Outgoing } from '../outbox.js';
import { pausesInForce } from '../pauses.js';
import type { Store } from '../store.js';
import { isAutomatic, liveTasksOf, saveTasks } from '../tasks/task-rows.js';
import { saveTimers } from '../timers.js';
import { type CaseContents, CaseFile } from './case-file.js';
import { insertCaseRows, lockCaseRows, updateCaseRows } from './case-rows.js';
import { appendHistory, caseEventOf } from './history.js';
import { openIncidentsOf, saveIncidents } from './incidents.js';

export interface CaseTransaction {
  store: Store;
  tx: Transaction;
  /** The locked cases by id. A file that is added here is inserted. */
  files: Map<string, CaseFile>;
}

/**
 * The transaction in which cases change: lock and read them, let `work` change them in memory, write what changed.
 * All that belongs to a case is read after its row is locked, so a check in `work` is a compare-and-set.
 * Whatever `work` has unblocked runs before the commit, so no parked command is ever forgotten.
 * The number of statements does not depend on the number of cases.
 */
export async function changeCases<Result>(
  store: Store,
  caseIds: string[],
  work: (transaction: CaseTransaction) => Result | Promise<Result>,
): Promise<Result> {
  const { result, sent } = await store.db.transaction(async (tx) => {
    const files = await lockCases(store, tx, [...new Set(caseIds)]);
    const result = await work({ store, tx, files });
    for (const file of files.values()) runParked(file);
    return { result, sent: await save(store, tx, [...files.values()]) };
  });
  if (sent > 0) store.hints.emit('sent');
  return result;
}

async function lockCases({ models, policy }: Store, tx: Transaction, ids: string[]): Promise<Map<string, CaseFile>> {
  const files = new Map<string, CaseFile>();
  if (ids.length === 0) return files;
  // Separate statements: one that has waited for a lock would read the other tables as they were before the wait.
  const [rows, tasks, incidents, parked, pauses] = await Promise.all([
    lockCaseRows(tx, ids),
    liveTasksOf(tx, ids),
    openIncidentsOf(tx, ids),
    parkedOf(tx, ids),
    pausesInForce(tx),
  ]);
  const contents = new Map<string, CaseContents>(
    rows.map((row) => [row.id, { row, tasks: [], incidents: [], parked: [] }]),
  );
  for (const task of tasks) contents.get(task.caseId)?.tasks.push(task);
  for (const incident of incidents) contents.get(incident.caseId)?.incidents.push(incident);
  for (const entry of parked) contents.get(entry.command.caseId)?.parked.push(entry);
  for (const [id, content] of contents) {
    files.set(id, new CaseFile(content, await models.get(tx, content.row), { policy, pauses, now: tx.now }));
  }
  return files;
}

/** Returns how many records went into the outbox. */
async function save(store: Store, tx: Transaction, files: CaseFile[]): Promise<number> {
  const moved = files.filter((file) => file.changes.steps.length > 0);
  for (const { row, now } of moved) Object.assign(row, { sequence: row.sequence + 1, updatedAt: now });
  const added = moved.filter(({ row }) => row.sequence === 1).map(({ row }) => row);
  const updates = moved
    .filter(({ row }) => row.sequence > 1)
    .map(({ row: { id, status, process, pausedBy, continuations, sequence, updatedAt }, changes, state }) => {
      const dossier = changes.dossier ? state.dossier : undefined;
      return { id, status, dossier, process, pausedBy, continuations, sequence, updatedAt };
    });
  const outgoing = files.flatMap((file) => outgoingOf(store, file));

  await Promise.all([
    insertCaseRows(tx, added),
    updateCaseRows(tx, updates),
    appendHistory(tx, moved),
    saveTimers(tx, moved),
    saveTasks(tx, files),
    saveIncidents(tx, files),
    saveParked(tx, files),
    saveItemResults(tx, files),
    addToOutbox(tx, outgoing),
  ]);
  return outgoing.length;
}

function outgoingOf({ codec, topology }: Store, file: CaseFile): Outgoing[] {
  const { id: key, now, changes } = file;
  const outgoing: Outgoing[] = [];

  for (const command of changes.commandsToSend) {
    const topic = topology.commands.lanes[command.lane];
    outgoing.push({ topic: topic.name, key, payload: codec.encode(topic, toRecord(command, now)) });
  }
  for (const task of changes.tasksToSend) {
    if (!isAutomatic(task) || task.status !== 'open') continue;
    const { taskType, pool = defaultPool } = task.spec;
    const topic = (topology.pools.get(pool) as Queue<'task'>).lanes[task.lane];
    const record = { taskId: task.id, caseId: key, taskType, issuedAt: now.getTime() };
    outgoing.push({ topic: topic.name, key, payload: codec.encode(topic, record) });
  }
  if (changes.steps.length > 0) {
    const topic = topology.caseEvents;
    outgoing.push({ topic: topic.name, key, payload: codec.encode(topic, caseEventOf(file)) });
  }
  return outgoing;
}
