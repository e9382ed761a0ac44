import type { Failure } from '../contract.js';
import type { Environment } from '../expressions/expression.js';
import { StretchFailed } from '../failure.js';
import type { Flow, FlowNode } from '../model/model.js';
import type { Reading } from '../model/reading.js';

export function takeAllThatHold(node: FlowNode, environment: Environment): Flow[] {
  const flows = node.outgoing.filter((flow) => holds(flow, environment));
  return flows.length > 0 ? flows : [defaultFlowOf(node)];
}

export function takeFirstThatHolds(node: FlowNode, environment: Environment): Flow[] {
  return [node.outgoing.find((flow) => holds(flow, environment)) ?? defaultFlowOf(node)];
}

/** For a gateway that chooses. */
export function checkHasWayOut({ id, outgoing }: FlowNode, { findings }: Reading): void {
  if (outgoing.length === 0 || outgoing.some(({ condition }) => !condition)) return;
  findings.warn(id, {
    code: 'NO_DEFAULT_FLOW',
    message: `Gateway "${id}" has no default flow. If none of its conditions holds, the case gets an incident.`,
    fix: 'Make one of its flows the default.',
  });
}

const holds = ({ isDefault, condition }: Flow, environment: Environment): boolean =>
  !isDefault && (!condition || condition(environment));

function defaultFlowOf(node: FlowNode): Flow {
  const flow = node.outgoing.find(({ isDefault }) => isDefault);
  if (!flow) throw new StretchFailed(noFlowMatched(node));
  return flow;
}

const noFlowMatched = (node: FlowNode): Failure => ({
  code: 'NO_FLOW_MATCHED',
  message: `"${node.id}" has no default flow, and none of its conditions is true for this dossier.`,
  fix: 'Correct the dossier and retry. For future cases, give the element a default flow.',
});
