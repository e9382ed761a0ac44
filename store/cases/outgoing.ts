import { defaultPool, type Queue } from '../../schemas/topics.js';
import { type Command, toRecord } from '../commands.js';
import type { Outgoing } from '../outbox.js';
import type { Store } from '../store.js';
import { isAutomatic } from '../tasks/task-rows.js';
import type { CaseFile } from './case-file.js';

export function commandToSend({ codec, topology }: Store, command: Command, now: Date): Outgoing {
  const topic = topology.commands.lanes[command.lane];
  const payload = codec.encode(topic, toRecord(command, now));
  return { topic: topic.name, key: command.caseId, payload, traceparent: command.traceparent };
}

/** The commands and tasks that a transaction's changes to one case put in the outbox. */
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
    outgoing.push({ topic: topic.name, key, payload: codec.encode(topic, record), traceparent: task.traceparent });
  }
  return outgoing;
}
