import type { Failure } from '../contract.js';
import type { FlowNode } from './model.js';
import { outerOf } from './nodes.js';
import type { PhaseRules } from './plan-rules.js';
import { readFlag } from './read-flag.js';
import type { Placed } from './read-flows.js';
import { readItems } from './read-items.js';
import { readRule, ruleIn } from './read-rule.js';
import { readRunOutput, readZeebeAdHoc } from './read-zeebe-ad-hoc.js';
import type { Reading } from './reading.js';
import { attribute, childNamed, textOf, type XmlElement } from './xml.js';

export const EXIT_PART = '@caseline:exitCondition';

/** Each change of the dossier has the conditions of all of them evaluated. */
const MAX_ITEMS = 1000;

/** Reads what a scope and its contents say about dynamic work, once their flows are known. */
export function readPhase(scope: FlowNode, xml: XmlElement, contents: Placed[], reading: Reading): void {
  const isAdHoc = scope.type === 'adHocSubProcess';
  const items = readItems(scope, contents, isAdHoc ? readRunOutput(scope.id, xml, reading) : undefined, reading);
  if (scope.type === 'process') return;
  const exit = readRule('exitCondition', scope.id, xml, reading);
  const around = outerOf(scope).parent;
  if (isAdHoc) {
    const rules = readAdHoc(scope, xml, { items, exit }, reading);
    scope.asPhase = { ...rules, selection: readZeebeAdHoc(scope, xml, contents, items, reading) };
  } else if (exit || (around?.type === 'adHocSubProcess' && !scope.isEventSubprocess && !scope.isForCompensation)) {
    scope.asPhase = { items, exit, isSequential: false, cancelsRemaining: true };
  }
}

function readAdHoc(
  { id }: FlowNode,
  xml: XmlElement,
  { items, exit: exitCondition }: Pick<PhaseRules, 'items' | 'exit'>,
  reading: Reading,
): PhaseRules {
  const { findings } = reading;
  const completion = textOf(xml, 'completionCondition') && childNamed(xml, 'completionCondition');
  const exit = completion ? ruleIn('completionCondition', id, completion, reading) : exitCondition;
  const ordering = attribute(xml, 'ordering') ?? 'Parallel';
  if (completion && exitCondition) findings.error(id, twoExits(id));
  if (ordering !== 'Parallel' && ordering !== 'Sequential') findings.error(id, badOrdering(id));
  const cancelsRemaining = readFlag(id, xml, 'cancelRemainingInstances', findings) ?? true;
  if (items.length === 0 || items.length > MAX_ITEMS) findings.error(id, badItemCount(id, items.length));
  return { items, exit, isSequential: ordering === 'Sequential', cancelsRemaining };
}

const twoExits = (id: string): Failure => ({
  code: 'INVALID_SETTING',
  message: `"${id}" has both a completionCondition and a caseline:exitCondition.`,
  fix: 'Keep one. The first is checked when a path ends, and the second whenever the dossier changes.',
});

const badOrdering = (id: string): Failure => ({
  code: 'INVALID_SETTING',
  message: `The ordering of "${id}" is neither "Parallel" nor "Sequential".`,
  fix: 'Write one of these, or remove the setting.',
});

const badItemCount = (id: string, count: number): Failure => ({
  code: 'INVALID_AD_HOC',
  message: `Ad-hoc subprocess "${id}" has ${count} elements that no flow leads to, and needs 1 to ${MAX_ITEMS}.`,
  fix: count === 0 ? 'Put a task into it, with no flow that leads to that task.' : 'Group them into phases.',
});
