import { defaultPool } from '../../schemas/topics.js';
import { toRecord } from '../commands.js';
import type { Transaction } from '../database/database.js';
import { addToOutbox, type Outgoing } from '../outbox.js';
import type { Store } from '../store.js';
import { isAutomatic, liveTasksOf, saveTasks } from '../tasks/task-rows.js';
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
    return { result, sent: await save(store, tx, [...files.values()]) };
  });
  if (sent > 0) store.hints.emit('sent');
  return result;
}

async function lockCases({ models, policy }: Store, tx: Transaction, ids: string[]): Promise<Map<string, CaseFile>> {
  const files = new Map<string, CaseFile>();
  if (ids.length === 0) return files;
  // Separate statements: one that has waited for a lock would read the other tables as they were before the wait.
  const [rows, tasks, incidents] = await Promise.all([
    lockCaseRows(tx, ids),
    liveTasksOf(tx, ids),
    openIncidentsOf(tx, ids),
  ]);
  const contents = new Map<string, CaseContents>(rows.map((row) => [row.id, { row, tasks: [], incidents: [] }]));
  for (const task of tasks) contents.get(task.caseId)?.tasks.push(task);
  for (const incident of incidents) contents.get(incident.caseId)?.incidents.push(incident);
  for (const [id, content] of contents) {
    files.set(id, new CaseFile(content, await models.get(tx, content.row), policy, tx.now));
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
    .map(({ row: { id, status, process, dossier, sequence, updatedAt }, changes }) => {
      return { id, status, process, sequence, updatedAt, dossier: changes.dossier ? dossier : undefined };
    });
  const outgoing = files.flatMap((file) => outgoingOf(store, file));

  await Promise.all([
    insertCaseRows(tx, added),
    updateCaseRows(tx, updates),
    appendHistory(tx, moved),
    saveTasks(
      tx,
      files.flatMap((file) => [...file.changes.tasks]),
    ),
    saveIncidents(
      tx,
      files.flatMap((file) => [...file.changes.incidents]),
    ),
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
    const topic = topology.pools.get(pool)?.lanes[task.lane];
    if (!topic)
      throw new Error(`Task "${task.elementId}" goes to pool "${pool}", which the project no longer declares.`);
    const record = { taskId: task.id, caseId: key, taskType, issuedAt: now.getTime() };
    outgoing.push({ topic: topic.name, key, payload: codec.encode(topic, record) });
  }
  if (changes.steps.length > 0) {
    const topic = topology.caseEvents;
    outgoing.push({ topic: topic.name, key, payload: codec.encode(topic, caseEventOf(file)) });
  }
  return outgoing;
}
