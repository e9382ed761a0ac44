import type { CaseEventRecord } from '../../schemas/records.generated.js';
import { defaultPool, type Queue } from '../../schemas/topics.js';
import { type Command, toRecord } from '../commands.js';
import type { Outgoing } from '../outbox.js';
import type { Store } from '../store.js';
import { isAutomatic } from '../tasks/task-rows.js';
import type { CaseFile } from './case-file.js';
import { caseEventOf } from './history.js';

/** A little under what the outbox takes. */
const largestEventBytes = 890 * 1024;

export function commandToSend({ codec, topology }: Store, command: Command, now: Date): Outgoing {
  const topic = topology.commands.lanes[command.lane];
  return { topic: topic.name, key: command.caseId, payload: codec.encode(topic, toRecord(command, now)) };
}

/** The records that a transaction's changes to one case put in the outbox. */
export function outgoingOf(store: Store, file: CaseFile): Outgoing[] {
  const { codec, topology } = store;
  const { id: key, now, changes } = file;
  const outgoing: Outgoing[] = [];

  for (const command of changes.commandsToSend) outgoing.push(commandToSend(store, command, now));
  for (const task of changes.tasksToSend) {
    if (!isAutomatic(task) || task.status !== 'open') continue;
    const { taskType, pool = defaultPool } = task.spec;
    const topic = (topology.pools.get(pool) as Queue<'task'>).lanes[task.lane];
    const record = { taskId: task.id, caseId: key, taskType, issuedAt: now.getTime() };
    outgoing.push({ topic: topic.name, key, payload: codec.encode(topic, record) });
  }
  if (file.hasChanged) {
    outgoing.push({ topic: topology.caseEvents.name, key, payload: encodeToFit(store, caseEventOf(file)) });
  }
  return outgoing;
}

/** An event that Kafka would not take keeps its last steps and its first tasks. The history has them all. */
function encodeToFit(store: Store, event: CaseEventRecord): Buffer {
  const payload = store.codec.encode(store.topology.caseEvents, event);
  const kept = Math.floor(Math.max(event.steps.length, event.openTasks.length) / 2);
  if (payload.length <= largestEventBytes || event.steps.length + event.openTasks.length === 0) return payload;
  const steps = event.steps.slice(Math.max(0, event.steps.length - kept));
  return encodeToFit(store, { ...event, steps, openTasks: event.openTasks.slice(0, kept), truncated: true });
}
