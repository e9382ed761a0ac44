import type { Json } from '../../engine/index.js';
import type { LockedTask } from '../../store/external/fetches.js';
import type { Store } from '../../store/store.js';
import type { Topic } from './bodies.js';
import { camundaDate, declaredType, writeVariable } from './typed-variables.js';

/** A task as Camunda's `fetchAndLock` shows it. */
export function shownToWorker(task: LockedTask, topic: Topic, workerId: string, { db, policy }: Store) {
  const { id, caseId, elementId, visit, spec, process } = task;
  const declared = new Map(Object.entries(policy.externalTasks.get(spec.taskType)?.variables ?? {}));
  const written = new Map(Object.entries(task.types));
  const terms = { timeZone: policy.timeZone, deserialize: topic.deserializeValues };
  function typed([name, value]: [string, Json]) {
    const type = declared.get(name);
    return [name, writeVariable(value, [type && declaredType(type), written.get(name)], terms)];
  }
  const asked = topic.variables && new Set(topic.variables);
  const seen = Object.entries(topic.localVariables ? task.localVariables : task.variables);
  return {
    id,
    topicName: spec.taskType,
    workerId,
    activityId: elementId,
    activityInstanceId: `${elementId}:${caseId}:${visit}`,
    executionId: `${caseId}:${visit}`,
    processInstanceId: caseId,
    processDefinitionId: `${process.type}:${process.version}`,
    processDefinitionKey: process.type,
    processDefinitionVersionTag: process.versionTag ?? null,
    businessKey: task.businessKey,
    tenantId: db.namespace,
    priority: spec.priority ?? 0,
    suspended: false,
    createTime: camundaDate(task.createdAt.toISOString()),
    lockExpirationTime: camundaDate(task.lockEndsAt.toISOString()),
    retries: task.retries ?? null,
    errorMessage: task.errorMessage ?? null,
    errorDetails: task.errorDetails ?? null,
    variables: Object.fromEntries(seen.filter(([name]) => asked?.has(name) ?? true).map(typed)),
    extensionProperties: topic.includeExtensionProperties ? { ...spec.headers, ...spec.properties } : {},
  };
}
