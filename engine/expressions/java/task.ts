import type { Variables } from '../../json.js';
import type { Environment, TaskAccess, TaskFields } from '../expression.js';
import { type Call, type Method, methods } from './call.js';
import { toText } from './coercion.js';
import { DateTime, toInstant } from './date-time.js';
import { describeExecution, Execution, tokenName } from './execution.js';
import { JavaObject, type Value } from './values.js';
import { action, VARIABLE_METHODS } from './variable-methods.js';

/** Camunda's `DelegateTask`. */
export class Task extends JavaObject {
  readonly kind = '"task"';

  constructor(
    readonly access: TaskAccess,
    readonly environment: Environment,
  ) {
    super();
  }

  invoke(call: Call): Value | undefined {
    return FIELD_METHODS.has(call.name) ? call.on(this.access, FIELD_METHODS) : call.on(this.environment, SITE_METHODS);
  }

  toJson(): Variables {
    const { candidateUsers, candidateGroups, dueAt, followUpAt, ...others } = this.access.fields;
    const iso = (instant: number | null) => (instant === null ? null : new Date(instant).toISOString());
    return {
      ...describeExecution(this.environment),
      ...others,
      candidateUsers: [...candidateUsers],
      candidateGroups: [...candidateGroups],
      dueAt: iso(dueAt),
      followUpAt: iso(followUpAt),
    };
  }
}

const setter = (read: (call: Call, fields: Readonly<TaskFields>) => Partial<TaskFields>) =>
  action<TaskAccess>((task, call) => task.change(read(call, task.fields)));

function dateMethods(name: string, field: 'dueAt' | 'followUpAt'): Record<string, Method<TaskAccess>> {
  return {
    [`get${name}`]: ({ fields: { [field]: instant } }, { environment }) =>
      instant === null ? null : DateTime.at(instant, environment.timeZone),
    [`set${name}`]: setter((call) => ({
      [field]: call.value(0) === null ? null : toInstant(call.value(0), call.environment.timeZone),
    })),
  };
}

function candidateMethods(name: string, field: `candidate${'Users' | 'Groups'}`): Record<string, Method<TaskAccess>> {
  const adder = (read: (call: Call) => string[]) =>
    setter((call, fields) => ({ [field]: [...new Set([...fields[field], ...read(call)])] }));
  return {
    [`get${name}s`]: ({ fields }) => [...fields[field]],
    [`add${name}`]: adder((call) => [call.text(0)]),
    [`add${name}s`]: adder((call) => call.list(0).map(toText)),
    [`delete${name}`]: setter((call, fields) => {
      const unwanted = call.text(0);
      return { [field]: fields[field].filter((candidate) => candidate !== unwanted) };
    }),
  };
}

const FIELD_METHODS = methods<TaskAccess>({
  getName: ({ fields }) => fields.name,
  setName: setter((call) => ({ name: call.textOrNull(0) })),
  getAssignee: ({ fields }) => fields.assignee,
  setAssignee: setter((call) => ({ assignee: call.textOrNull(0) })),
  getPriority: ({ fields }) => fields.priority,
  setPriority: setter((call) => ({ priority: call.integer(0) })),
  ...dateMethods('DueDate', 'dueAt'),
  ...dateMethods('FollowUpDate', 'followUpAt'),
  ...candidateMethods('CandidateUser', 'candidateUsers'),
  ...candidateMethods('CandidateGroup', 'candidateGroups'),
  getCandidates: ({ fields }) => [
    ...fields.candidateUsers.map((userId) => ({ type: 'candidate', userId, groupId: null })),
    ...fields.candidateGroups.map((groupId) => ({ type: 'candidate', userId: null, groupId })),
  ],
});

const SITE_METHODS = methods<Environment>({
  ...VARIABLE_METHODS,
  getId: tokenName,
  getExecutionId: tokenName,
  getExecution: (environment) => new Execution(environment),
  getTaskDefinitionKey: ({ site }) => site.elementId,
  getProcessInstanceId: ({ site }) => site.caseId,
  getProcessDefinitionId: ({ site }) => site.processId,
  getEventName: ({ site }) => site.eventName,
  getTenantId: () => null,
});
