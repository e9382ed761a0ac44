import type { FlowNode } from '../model/model.js';
import { join } from '../run/joins.js';
import type { BpmnBehaviour } from './behaviour.js';

export const parallelGateway: BpmnBehaviour<FlowNode<'parallelGateway'>> = {
  read: (node) => ({ ...node, type: 'parallelGateway' }),

  check({ id, outgoing }, { findings }) {
    for (const flow of outgoing.filter(({ condition }) => condition)) {
      findings.warn(flow.id, {
        code: 'CONDITION_IGNORED',
        message: `The condition of flow "${flow.id}" is ignored, because parallel gateway "${id}" takes every flow.`,
        fix: 'Remove the condition, or use an exclusive gateway.',
      });
    }
  },

  enter: (gateway, token, run) => join(run, token, gateway),
  chooseFlows: ({ outgoing }) => outgoing,
};
