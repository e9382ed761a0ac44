import type { FlowNode } from '../model/model.js';
import { type BpmnBehaviour, passThrough } from './behaviour.js';
import { checkHasWayOut, takeFirstThatHolds } from './flows.js';

export const exclusiveGateway: BpmnBehaviour<FlowNode<'exclusiveGateway'>> = {
  reads: ['@default'],
  read: (node) => ({ ...node, type: 'exclusiveGateway' }),

  check(gateway, reading) {
    const { id, outgoing } = gateway;
    checkHasWayOut(gateway, reading);
    const unconditional = outgoing.find(({ condition, isDefault }) => !condition && !isDefault);
    if (!unconditional || outgoing.length === 1) return;
    reading.findings.warn(unconditional.id, {
      code: 'FLOW_WITHOUT_CONDITION',
      message: `Flow "${unconditional.id}" has no condition, so gateway "${id}" never takes a later or default flow.`,
      fix: 'Give the flow a condition, or make it the default flow.',
    });
  },

  enter: passThrough,
  chooseFlows: takeFirstThatHolds,
};
