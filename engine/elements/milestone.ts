import { checkParts } from '../model/check-parts.js';
import type { Catcher, FlowNode } from '../model/model.js';
import { bareNode } from '../model/nodes.js';
import type { Rule } from '../model/plan-rules.js';
import { readRule } from '../model/read-rule.js';
import type { Reading } from '../model/reading.js';
import { attribute, type XmlElement } from '../model/xml.js';
import { noteReached } from '../plan/record.js';
import { type Behaviour, passThrough } from './behaviour.js';

/** A conditional event that its scope listens for, and that only leaves a mark. No token ever enters it. */
export interface Milestone extends Catcher<'milestone'> {
  readonly rule: Rule;
}

export const milestone: Behaviour<Milestone> = {
  enter: passThrough,

  triggered({ id, key }, scope, run) {
    const subscription = run.tokens.childrenOf(scope).find((it) => it.elementKey === key && it.phase === 'subscribed');
    if (!subscription) return;
    run.tokens.remove(subscription.id);
    const place = run.placeOf(subscription);
    if (noteReached(run, scope, id)) run.emit({ type: 'MilestoneReached', ...place });
  },
};

export const isMilestone = (xml: XmlElement): boolean =>
  xml.name === 'intermediateThrowEvent' && attribute(xml, 'caseline:milestone') !== undefined;

export function readMilestone(id: string, xml: XmlElement, scope: FlowNode, reading: Reading): Milestone {
  checkParts(id, xml, ['@caseline:milestone'], reading.findings);
  const rule = readRule('milestone', id, xml, reading) as Rule;
  const element: Milestone = {
    ...bareNode('milestone', { id, name: attribute(xml, 'name') ?? null }, scope),
    event: { kind: 'conditional', condition: rule.holds, variableNames: undefined, changeKinds: undefined },
    interrupts: false,
    rule,
  };
  scope.catchers.push(element);
  reading.elements.set(id, element);
  return element;
}
