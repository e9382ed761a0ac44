import type { Failure, TaskSpec } from '../contract.js';
import { addFirst } from '../groups.js';
import type { Findings } from './findings.js';
import type { FlowNode } from './model.js';
import { hasNegative } from './read-save-points.js';
import type { Reading, TaskDefaults } from './reading.js';
import { isExpression } from './setting.js';
import { MAX_NAME_LENGTH } from './setting-types.js';
import { attribute, type XmlElement } from './xml.js';

export const TASK_OPTION_PARTS = ['@caseline:lock', '@camunda:taskPriority'];

type PoolReading = Pick<Reading, 'needs' | 'findings'>;

/** What a process sets for all its tasks. */
export function readTaskDefaults(id: string, xml: XmlElement, reading: PoolReading): TaskDefaults {
  const priorities = ['camunda:jobPriority', 'camunda:taskPriority'];
  return {
    pool: readPool(id, xml, reading),
    lock: readLock(id, xml, reading.findings),
    isBulk: priorities.map((name) => hasNegative(id, xml, name, reading.findings)).includes(true),
    priority: readPriority(xml),
  };
}

/** `hasNegative` tells of one that is no whole number. */
export function readPriority(xml: XmlElement | undefined): number | undefined {
  const priority = Number(attribute(xml, 'camunda:taskPriority'));
  return Number.isInteger(priority)
    ? Math.sign(priority) * Math.min(Math.abs(priority), Number.MAX_SAFE_INTEGER)
    : undefined;
}

/** The lock and the lane, which user tasks and automatic tasks choose alike. */
export function readTaskOptions(
  { id, isBulk }: FlowNode,
  xml: XmlElement,
  { findings, defaults }: Reading,
): Pick<TaskSpec, 'lock' | 'bulk'> {
  const lock = readLock(id, xml, findings) ?? defaults.lock;
  const bulk = hasNegative(id, xml, 'camunda:taskPriority', findings) || isBulk;
  return { ...(lock === 'none' && { lock }), ...(bulk && { bulk }) };
}

export function readPool(id: string, xml: XmlElement, reading: PoolReading): string | undefined {
  const pool = attribute(xml, 'caseline:pool');
  if (pool === undefined) return undefined;
  if (pool.length > MAX_NAME_LENGTH || isExpression(pool)) reading.findings.error(id, notAFixedName(id));
  addFirst(reading.needs.pools, pool, id);
  return pool;
}

function readLock(id: string, xml: XmlElement, findings: Findings): TaskDefaults['lock'] {
  const lock = attribute(xml, 'caseline:lock');
  if (lock === undefined || lock === 'none' || lock === 'case') return lock;
  findings.error(id, badLock(id));
  return undefined;
}

const notAFixedName = (id: string): Failure => ({
  code: 'INVALID_SETTING',
  message: `The pool of "${id}" is an expression, or longer than ${MAX_NAME_LENGTH} characters.`,
  fix: 'Use a short, fixed name.',
});

const badLock = (id: string): Failure => ({
  code: 'INVALID_SETTING',
  message: `The caseline:lock of "${id}" is neither "case" nor "none".`,
  fix: 'Write "none" to run without the case lock, or remove the setting.',
});
