import type { Failure } from '../contract.js';
import { type Environment, ExpressionError } from '../expressions/expression.js';
import { StretchFailed } from '../failure.js';
import { kindOf } from '../json-values.js';
import type { Flow, FlowNode } from '../model/model.js';

export function takeAllThatHold(node: FlowNode, environment: Environment): Flow[] {
  const flows = node.outgoing.filter((flow) => holds(flow, environment));
  return flows.length > 0 ? flows : [defaultFlowOf(node)];
}

export function takeFirstThatHolds(node: FlowNode, environment: Environment): Flow[] {
  return [node.outgoing.find((flow) => holds(flow, environment)) ?? defaultFlowOf(node)];
}

function holds(flow: Flow, environment: Environment): boolean {
  if (flow.isDefault) return false;
  if (!flow.condition) return true;
  try {
    const value = flow.condition(environment);
    if (typeof value === 'boolean') return value;
    throw new ExpressionError(`it gave ${kindOf(value)}, where true or false is needed`);
  } catch (error) {
    throw error instanceof ExpressionError ? new StretchFailed(conditionFailed(flow, error)) : error;
  }
}

function defaultFlowOf(node: FlowNode): Flow {
  const flow = node.outgoing.find(({ isDefault }) => isDefault);
  if (!flow) throw new StretchFailed(noFlowMatched(node));
  return flow;
}

const conditionFailed = (flow: Flow, cause: ExpressionError): Failure => ({
  code: 'CONDITION_FAILED',
  message: `The condition of flow "${flow.id}" failed: ${cause.message}.`,
  fix: 'Check the variables that the condition reads, correct the dossier and retry. If the condition is at fault, correct the model.',
});

const noFlowMatched = (node: FlowNode): Failure => ({
  code: 'NO_FLOW_MATCHED',
  message: `"${node.id}" has no default flow, and none of its conditions is true for this dossier.`,
  fix: 'Correct the dossier and retry. For future cases, give the element a default flow.',
});
