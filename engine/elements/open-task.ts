import type { TaskSpec } from '../contract.js';
import type { FlowNode } from '../model/model.js';
import type { Run } from '../run/run.js';
import { waitWithBoundaries } from '../run/subscriptions.js';
import type { Token } from '../state.js';

/** Hands work to a person or a worker, and waits for `CompleteTask`. */
export function openTask(run: Run, token: Token, task: FlowNode, spec: TaskSpec): void {
  run.emit({ type: 'TaskCreated', tokenId: token.id, elementId: task.id, name: task.name, spec });
  waitWithBoundaries(run, token, task, 'task');
}
