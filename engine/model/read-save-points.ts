import type { Failure } from '../contract.js';
import type { Findings } from './findings.js';
import type { FlowNode } from './model.js';
import { readFlag } from './read-flag.js';
import { readRetryPolicy } from './read-retry-policy.js';
import type { Reading } from './reading.js';
import { isExpression } from './setting.js';
import { attribute, type XmlElement } from './xml.js';

const MARKERS = ['camunda:async', 'camunda:asyncBefore', 'camunda:asyncAfter', 'camunda:exclusive'];

/** What any flow node may have. */
export const SAVE_POINT_PARTS = [
  ...MARKERS.map((name) => `@${name}`),
  '@camunda:jobPriority',
  'camunda:failedJobRetryTimeCycle',
];

export function readSavePoints(
  id: string,
  xml: XmlElement,
  reading: Reading,
): Pick<FlowNode, 'before' | 'after' | 'retry' | 'isBulk'> {
  const { findings, defaults } = reading;
  const [isAsync, isBefore, isAfter, isExclusive] = MARKERS.map((name) => readFlag(id, xml, name, findings));
  const isLow = hasNegative(id, xml, 'camunda:jobPriority', findings);
  const isBulk = isLow || defaults.isBulk;
  const savePoint = { defers: isLow || isExclusive === false, isBulk };
  return {
    before: isBefore || isAsync ? savePoint : undefined,
    after: isAfter ? savePoint : undefined,
    retry: readRetryPolicy(id, xml, reading),
    isBulk,
  };
}

/** There are two lanes, so only the sign of a priority matters. */
export function hasNegative(id: string, xml: XmlElement, name: string, findings: Findings): boolean {
  const priority = attribute(xml, name);
  if (priority === undefined) return false;
  if (isExpression(priority)) findings.warn(id, computedPriority(id, name));
  else if (!/^[+-]?\d+$/.test(priority)) findings.error(id, notAPriority(id, name));
  return Number(priority) < 0;
}

const computedPriority = (id: string, name: string): Failure => ({
  code: 'SETTING_IGNORED',
  message: `The ${name} of "${id}" is an expression, which is not evaluated. The work stays in its case's lane.`,
  fix: 'Give a fixed negative number for the bulk lane, or remove the setting.',
});

const notAPriority = (id: string, name: string): Failure => ({
  code: 'INVALID_SETTING',
  message: `The ${name} of "${id}" is not a whole number.`,
  fix: 'Give a negative number for the bulk lane, or remove the setting.',
});
