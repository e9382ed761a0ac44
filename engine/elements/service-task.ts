import type { TaskSpec } from '../contract.js';
import type { FlowNode } from '../model/model.js';
import { AUTOMATIC_TASK_PARTS, readAutomaticTask } from '../model/read-automatic-task.js';
import type { Behaviour } from './behaviour.js';
import { openTask } from './open-task.js';

export type AutomaticSpec = TaskSpec & { kind: 'automatic' };

export interface ServiceTask extends FlowNode<'serviceTask'> {
  readonly spec: AutomaticSpec;
}

export const serviceTask: Behaviour<ServiceTask> = {
  reads: ['@default', ...AUTOMATIC_TASK_PARTS],
  read: (node, xml, reading) => ({ ...node, type: 'serviceTask', spec: readAutomaticTask(node, xml, reading) }),
  hears: ({ spec }) => (spec.inline ? ['error'] : ['error', 'timer', 'message']),

  enter(task, token, run) {
    if (task.spec.inline) run.proceed(token, 'calling');
    else openTask(run, token, task, task.spec);
  },
};
