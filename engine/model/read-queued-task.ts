import type { Failure, TaskSpec } from '../contract.js';
import { readRetryPolicy } from './read-retry-policy.js';
import type { Reading } from './reading.js';
import { attribute, childNamed, type XmlElement } from './xml.js';

export const QUEUED_TASK_PARTS = [
  '@camunda:type',
  '@camunda:topic',
  '@caseline:pool',
  'camunda:failedJobRetryTimeCycle',
  'zeebe:taskDefinition',
  'zeebe:taskHeaders',
];

const OTHER_BINDINGS = ['camunda:class', 'camunda:delegateExpression', 'camunda:expression'];
const EXPRESSION = /^=|[$#]\{/;
const MAX_NAME_LENGTH = 255;

/** Reads a task for a worker, in Camunda 7's spelling or Camunda 8's. */
export function readQueuedTask(id: string, xml: XmlElement, reading: Reading): TaskSpec {
  const taskType = readTaskType(id, xml, reading);
  const pool = readPool(id, xml, reading) ?? reading.processPool;
  const retry = readRetryPolicy(id, xml, reading.findings);
  const headers = readHeaders(xml);
  reading.taskTypes.add(taskType);
  return { kind: 'automatic', taskType, ...(pool && { pool }), ...(retry && { retry }), ...(headers && { headers }) };
}

export function readPool(id: string, xml: XmlElement, reading: Pick<Reading, 'pools' | 'findings'>) {
  const pool = attribute(xml, 'caseline:pool');
  if (pool === undefined) return undefined;
  if (!isFixedName(pool)) reading.findings.error(id, notAFixedName(id, 'pool'));
  reading.pools.push({ pool, elementId: id });
  return pool;
}

function readTaskType(id: string, xml: XmlElement, { findings }: Reading): string {
  const topic = attribute(xml, 'camunda:type') === 'external' ? attribute(xml, 'camunda:topic') : undefined;
  const jobType = attribute(childNamed(xml, 'zeebe:taskDefinition'), 'type');
  const taskType = topic ?? jobType;
  if (taskType === undefined) {
    // Another binding is refused with a finding of its own.
    const isBound = OTHER_BINDINGS.some((name) => attribute(xml, name)) || childNamed(xml, 'camunda:connector');
    if (!isBound) findings.error(id, noTaskType(id));
    return '';
  }
  if (jobType !== undefined && jobType !== taskType) findings.error(id, twoTaskTypes(id));
  if (!isFixedName(taskType)) findings.error(id, notAFixedName(id, 'task type'));
  return taskType;
}

function readHeaders(xml: XmlElement): Record<string, string> | undefined {
  const entries = (childNamed(xml, 'zeebe:taskHeaders')?.children ?? []).flatMap((header): [string, string][] => {
    const key = attribute(header, 'key');
    return key === undefined ? [] : [[key, header.attributes.get('value') ?? '']];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

const isFixedName = (name: string): boolean => name.length <= MAX_NAME_LENGTH && !EXPRESSION.test(name);

const noTaskType = (id: string): Failure => ({
  code: 'NO_TASK_TYPE',
  message: `Task "${id}" does not say which handler does its work.`,
  fix: 'Give it camunda:type="external" with a camunda:topic, or a zeebe:taskDefinition with a type.',
});

const twoTaskTypes = (id: string): Failure => ({
  code: 'INVALID_SETTING',
  message: `The camunda:topic and the zeebe:taskDefinition of "${id}" name different task types.`,
  fix: 'Remove one of them.',
});

const notAFixedName = (id: string, setting: string): Failure => ({
  code: 'INVALID_SETTING',
  message: `The ${setting} of "${id}" is an expression, or longer than ${MAX_NAME_LENGTH} characters.`,
  fix: 'Use a short, fixed name.',
});
