import type { Variables } from '../../json.js';
import type { Environment } from '../expression.js';
import { type Call, methods } from './call.js';
import { JavaObject, type Value } from './values.js';
import { VARIABLE_METHODS } from './variable-methods.js';

/** What stands for `execution` outside an expression. */
export function describeExecution({ site }: Environment): Variables {
  const { caseId, businessKey, processId, elementId, elementName, eventName, flowId } = site;
  return { caseId, businessKey, processId, elementId, elementName, eventName, flowId };
}

/** Camunda's `DelegateExecution`. */
export class Execution extends JavaObject {
  readonly kind = '"execution"';

  constructor(readonly environment: Environment) {
    super();
  }

  invoke(call: Call): Value | undefined {
    return call.on(this.environment, EXECUTION_METHODS);
  }

  toJson(): Variables {
    return describeExecution(this.environment);
  }
}

/** `execution.processInstance`. Its variables are those in sight, as an expression can reach no others. */
class ProcessInstance extends Execution {
  override invoke(call: Call): Value | undefined {
    if (call.name === 'getId') return this.environment.site.caseId;
    return /^\w+Local$/.test(call.name) ? undefined : super.invoke(call);
  }
}

export const tokenName = ({ site }: Environment): string => `${site.caseId}:${site.tokenId}`;

export const EXECUTION_METHODS = methods<Environment>({
  ...VARIABLE_METHODS,
  getId: tokenName,
  getActivityInstanceId: (environment) => `${environment.site.elementId}:${tokenName(environment)}`,
  getProcessInstance: (environment) => new ProcessInstance(environment),
  getProcessInstanceId: ({ site }) => site.caseId,
  getRootProcessInstanceId: ({ site }) => site.caseId,
  getProcessDefinitionId: ({ site }) => site.processId,
  getProcessDefinitionKey: ({ site }) => site.processId,
  getBusinessKey: ({ site }) => site.businessKey,
  getProcessBusinessKey: ({ site }) => site.businessKey,
  getActivityId: ({ site }) => site.elementId,
  getCurrentActivityId: ({ site }) => site.elementId,
  getCurrentActivityName: ({ site }) => site.elementName,
  getCurrentTransitionId: ({ site }) => site.flowId,
  getEventName: ({ site }) => site.eventName,
  getTenantId: () => null,
});
