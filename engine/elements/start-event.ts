import type { FlowNode } from '../model/model.js';
import { type Behaviour, passThrough } from './behaviour.js';

export const startEvent: Behaviour<FlowNode<'startEvent'>> = {
  read: (node) => ({ ...node, type: 'startEvent' }),

  check({ id, incoming }, { findings }) {
    if (incoming.length === 0) return;
    findings.error(id, {
      code: 'INVALID_FLOW',
      message: `Start event "${id}" has an incoming flow.`,
      fix: 'Lead the flow to the element after the start event.',
    });
  },

  enter: passThrough,
};
