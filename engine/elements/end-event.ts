import type { FlowNode } from '../model/model.js';
import { type Behaviour, passThrough } from './behaviour.js';

export const endEvent: Behaviour<FlowNode<'endEvent'>> = {
  read: (node) => ({ ...node, type: 'endEvent' }),

  check({ id, outgoing }, { findings }) {
    if (outgoing.length === 0) return;
    findings.error(id, {
      code: 'INVALID_FLOW',
      message: `End event "${id}" has an outgoing flow.`,
      fix: 'Remove the flow, or make the event an intermediate one.',
    });
  },

  enter: passThrough,
};
