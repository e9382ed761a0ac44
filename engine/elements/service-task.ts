import { QUEUED_TASK_PARTS, readQueuedTask } from '../model/read-queued-task.js';
import type { Behaviour } from './behaviour.js';
import { openTask, type TaskNode } from './open-task.js';

export const serviceTask: Behaviour<TaskNode<'serviceTask'>> = {
  reads: ['@default', ...QUEUED_TASK_PARTS],
  read: (node, xml, reading) => ({ ...node, type: 'serviceTask', spec: readQueuedTask(node.id, xml, reading) }),
  enter: openTask,
};
