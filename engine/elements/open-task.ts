import type { TaskSpec } from '../contract.js';
import type { FlowNode } from '../model/model.js';
import type { Run } from '../run/run.js';
import type { Token } from '../state.js';

export interface TaskNode<Type extends string = string> extends FlowNode<Type> {
  readonly spec: TaskSpec;
}

/** The `enter` of an element that hands work to a person or a worker, and waits for `CompleteTask`. */
export function openTask({ id, name, spec }: TaskNode, token: Token, run: Run): void {
  run.emit({ type: 'TaskCreated', tokenId: token.id, elementId: id, name, spec });
  run.wait(token, 'task');
}
