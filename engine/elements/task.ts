import type { FlowNode } from '../model/model.js';
import { type BpmnBehaviour, passThrough } from './behaviour.js';

/** Work that happens outside the engine's view, so the case does not wait for it. */
const untracked = <Type extends string>(type: Type): BpmnBehaviour<FlowNode<Type>> => ({
  read: (node) => ({ ...node, type }),
  enter: passThrough,
});

export const task = untracked('task');
export const manualTask = untracked('manualTask');
