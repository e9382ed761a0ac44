import type { Behaviour } from './behaviour.js';
import { openTask, type TaskNode } from './open-task.js';

export const userTask: Behaviour<TaskNode<'userTask'>> = {
  reads: ['@default'],
  read: (node) => ({ ...node, type: 'userTask', spec: { kind: 'user' } }),
  enter: openTask,
};
