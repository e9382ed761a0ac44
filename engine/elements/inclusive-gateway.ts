import type { FlowNode } from '../model/model.js';
import { join } from '../run/joins.js';
import type { BpmnBehaviour } from './behaviour.js';
import { checkHasWayOut } from './flows.js';

/** Waits for every token that can still reach it, then takes each flow whose condition holds. */
export const inclusiveGateway: BpmnBehaviour<FlowNode<'inclusiveGateway'>> = {
  reads: ['@default'],
  read: (node) => ({ ...node, type: 'inclusiveGateway' }),
  check: checkHasWayOut,
  enter: (gateway, token, run) => join(run, token, gateway),
};
