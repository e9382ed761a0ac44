import type { AutomaticSpec, Failure } from '../contract.js';
import { addFirst } from '../groups.js';
import { DAY_MS, parseFixedMs } from '../time/duration.js';
import type { Findings } from './findings.js';
import type { FlowNode } from './model.js';
import { readPool, readPriority, readTaskOptions, TASK_OPTION_PARTS } from './read-task-options.js';
import type { Reading } from './reading.js';
import { isExpression, readSetting, type Setting } from './setting.js';
import { NAME } from './setting-types.js';
import { attribute, childNamed, childrenNamed, type XmlElement } from './xml.js';

export const HANDLER_PARTS = [...TASK_OPTION_PARTS, '@caseline:pool', '@caseline:timeout', 'zeebe:taskHeaders'];

/** Node's timers overflow a little beyond this, and then fire at once. */
const MAX_TIMEOUT_DAYS = 24;

export interface Handler extends Pick<AutomaticSpec, 'inline' | 'resultVariable' | 'headers'> {
  readonly taskType: string;
  /** The model may not mean a handler at all, so `check` does not ask for one. */
  readonly isUncertain?: boolean;
}

/** How a handler is to be run: its type, and the settings that `xml` has for it. */
export function readHandler(
  node: FlowNode,
  xml: XmlElement,
  handler: Handler,
  reading: Reading,
): Setting<AutomaticSpec> {
  const { id, retry } = node;
  const { inline, resultVariable, isUncertain } = handler;
  const { needs } = reading;
  const taskType = readSetting({ id, setting: 'task type' }, handler.taskType, NAME, reading);
  reading.wiring.handlers.push({ taskType: handler.taskType, node, resultVariable });
  if (!isExpression(handler.taskType)) {
    if (!isUncertain) addFirst(needs.tasks, handler.taskType, id);
    if (inline) needs.inlineTasks.add(handler.taskType);
  }
  const pool = readPool(id, xml, reading) ?? reading.defaults.pool;
  const timeoutMs = readTimeout(id, xml, reading.findings);
  const headers = { ...readHeaders(xml), ...handler.headers };
  const settings = {
    ...readTaskOptions(node, xml, reading),
    ...(inline ? { inline } : readFetchSettings(xml, reading)),
    ...(resultVariable && { resultVariable }),
    ...(pool && { pool }),
    ...(timeoutMs && { timeoutMs }),
    ...(Object.keys(headers).length > 0 && { headers }),
  };
  return (environment) => {
    const policy = retry?.(environment);
    return { kind: 'automatic', taskType: taskType(environment), ...settings, ...(policy && { retry: policy }) };
  };
}

/** An event has its priority on its definition. */
function readFetchSettings(xml: XmlElement, { defaults }: Reading): Pick<AutomaticSpec, 'priority' | 'properties'> {
  const priority = readPriority(xml) ?? readPriority(childNamed(xml, 'messageEventDefinition')) ?? defaults.priority;
  const entries = childrenNamed(childNamed(xml, 'camunda:properties'), 'camunda:property').flatMap((property) => {
    const name = attribute(property, 'name');
    return name === undefined ? [] : [[name, property.attributes.get('value') ?? '']];
  });
  return { ...(priority && { priority }), ...(entries.length > 0 && { properties: Object.fromEntries(entries) }) };
}

function readTimeout(id: string, xml: XmlElement, findings: Findings): number | undefined {
  const text = attribute(xml, 'caseline:timeout');
  if (text === undefined) return undefined;
  const timeoutMs = parseFixedMs(text);
  if (!timeoutMs || timeoutMs > MAX_TIMEOUT_DAYS * DAY_MS) findings.error(id, badTimeout(id));
  return timeoutMs;
}

export function readHeaders(xml: XmlElement): Record<string, string> {
  const entries = (childNamed(xml, 'zeebe:taskHeaders')?.children ?? []).flatMap((header): [string, string][] => {
    const key = attribute(header, 'key');
    return key === undefined ? [] : [[key, header.attributes.get('value') ?? '']];
  });
  return Object.fromEntries(entries);
}

/** Camunda 8's connector runtime applies these, and its engine does not. */
export function warnOfConnectorSettings(id: string, xml: XmlElement, { findings }: Reading): void {
  const properties = (childNamed(xml, 'zeebe:properties')?.children ?? []).map((property) =>
    attribute(property, 'name'),
  );
  const names = [...Object.keys(readHeaders(xml)), ...properties];
  const found = ['resultVariable', 'resultExpression', 'errorExpression', 'inbound.type'].filter((name) =>
    names.includes(name),
  );
  if (found.length === 0) return;
  findings.warn(id, {
    code: 'SETTING_IGNORED',
    message: `"${id}" is a Camunda 8 connector. No connector runtime runs here, so these are not applied: ${found.join(', ')}.`,
    fix: 'Let its handler return the variables and throw the errors that they describe. For an inbound connector, call the API.',
  });
}

const badTimeout = (id: string): Failure => ({
  code: 'INVALID_SETTING',
  message: `The caseline:timeout of "${id}" is not a fixed duration above zero and of at most ${MAX_TIMEOUT_DAYS} days.`,
  fix: 'Write it like "PT30S".',
});
