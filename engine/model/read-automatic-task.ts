import type { Failure } from '../contract.js';
import type { AutomaticSpec } from '../elements/service-task.js';
import { DAY_MS, parseFixedMs } from '../time/duration.js';
import type { Findings } from './findings.js';
import type { FlowNode } from './model.js';
import { BINDING_PARTS, readBinding } from './read-binding.js';
import { readPool, readTaskOptions, TASK_OPTION_PARTS } from './read-task-options.js';
import type { Reading } from './reading.js';
import { attribute, childNamed, type XmlElement } from './xml.js';

export const AUTOMATIC_TASK_PARTS = [
  ...BINDING_PARTS,
  ...TASK_OPTION_PARTS,
  '@caseline:pool',
  '@caseline:timeout',
  'zeebe:taskHeaders',
];

/** Node's timers overflow a little beyond this, and then fire at once. */
const MAX_TIMEOUT_DAYS = 24;

/** Reads a task for a worker, in Camunda 7's spelling or Camunda 8's. */
export function readAutomaticTask(node: FlowNode, xml: XmlElement, reading: Reading): AutomaticSpec {
  const { id, retry } = node;
  const { taskType, inline, callArguments } = readBinding(id, xml, reading.findings);
  const pool = readPool(id, xml, reading) ?? reading.defaults.pool;
  const timeoutMs = readTimeout(id, xml, reading.findings);
  const headers = { ...(callArguments && { arguments: callArguments }), ...readHeaders(xml) };
  reading.taskTypes.add(taskType);
  if (inline) reading.inlineTaskTypes.add(taskType);
  return {
    kind: 'automatic',
    taskType,
    ...readTaskOptions(node, xml, reading),
    ...(inline && { inline }),
    ...(pool && { pool }),
    ...(retry && { retry }),
    ...(timeoutMs && { timeoutMs }),
    ...(Object.keys(headers).length > 0 && { headers }),
  };
}

function readTimeout(id: string, xml: XmlElement, findings: Findings): number | undefined {
  const text = attribute(xml, 'caseline:timeout');
  if (text === undefined) return undefined;
  const timeoutMs = parseFixedMs(text);
  if (!timeoutMs || timeoutMs > MAX_TIMEOUT_DAYS * DAY_MS) findings.error(id, badTimeout(id));
  return timeoutMs;
}

function readHeaders(xml: XmlElement): Record<string, string> {
  const entries = (childNamed(xml, 'zeebe:taskHeaders')?.children ?? []).flatMap((header): [string, string][] => {
    const key = attribute(header, 'key');
    return key === undefined ? [] : [[key, header.attributes.get('value') ?? '']];
  });
  return Object.fromEntries(entries);
}

const badTimeout = (id: string): Failure => ({
  code: 'INVALID_SETTING',
  message: `The caseline:timeout of "${id}" is not a fixed duration above zero and of at most ${MAX_TIMEOUT_DAYS} days.`,
  fix: 'Write it like "PT30S".',
});
