import type { Failure } from '../contract.js';
import { MILESTONES } from '../expressions/expression.js';
import { compileLenientJuel } from '../expressions/juel/lenient.js';
import type { Rule } from './plan-rules.js';
import { readWatchedCondition } from './read-code.js';
import type { Reading } from './reading.js';
import { attribute, type XmlElement } from './xml.js';

const MILESTONE_REFERENCE = new RegExp(
  String.raw`(?<![\w.'"])${MILESTONES}(?:\.([\p{L}\d_]+)|\[['"]([^'"]+)['"]\])`,
  'gu',
);

/** The rule in the `caseline:` attribute of that name. */
export function readRule(kind: Rule['kind'], id: string, xml: XmlElement, reading: Reading): Rule | undefined {
  const text = attribute(xml, `caseline:${kind}`);
  if (text === undefined) return undefined;
  return ruleIn(kind, id, { name: kind, attributes: new Map(), children: [], text }, reading);
}

export function ruleIn(kind: Rule['kind'], id: string, expression: XmlElement, reading: Reading): Rule {
  const source = expression.text.trim();
  // A misspelt milestone would be false for ever, in silence.
  for (const [, field, key] of reading.milestoneIds.size > 0 ? source.matchAll(MILESTONE_REFERENCE) : []) {
    const name = field ?? key ?? '';
    if (!reading.milestoneIds.has(name)) reading.findings.error(id, unknownMilestone(id, kind, name));
  }
  return { kind, source, holds: readWatchedCondition({ id, setting: kind }, expression, reading, compileLenientJuel) };
}

const unknownMilestone = (id: string, kind: string, name: string): Failure => ({
  code: 'INVALID_SETTING',
  message: `The ${kind} of "${id}" asks for the milestone "${name.slice(0, 255)}", which its process does not have.`,
  fix: `Use the id of an event with caseline:milestone. An id with a hyphen is written \${${MILESTONES}['a-b']}, or in FEEL get value(${MILESTONES}, "a-b").`,
});
