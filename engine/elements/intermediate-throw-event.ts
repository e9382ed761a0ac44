import type { FlowNode } from '../model/model.js';
import { type Behaviour, passThrough } from './behaviour.js';

/** With no event definition it is a milestone: it shows in the history and does nothing else. */
export const intermediateThrowEvent: Behaviour<FlowNode<'intermediateThrowEvent'>> = {
  read: (node) => ({ ...node, type: 'intermediateThrowEvent' }),
  enter: passThrough,
};
