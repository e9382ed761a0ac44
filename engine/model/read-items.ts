import type { Failure } from '../contract.js';
import { scopeAround } from '../elements/item-run.js';
import type { Catcher, CollectedOutput, FlowNode } from './model.js';
import type { Item, ItemRules } from './plan-rules.js';
import { readFlag } from './read-flag.js';
import type { Placed } from './read-flows.js';
import { readRule } from './read-rule.js';
import type { Reading } from './reading.js';
import { attribute } from './xml.js';

const SETTINGS = ['precondition', 'entryCondition', 'required', 'repeatable'].map((name) => `caseline:${name}`);

export const ITEM_PARTS = SETTINGS.map((name) => `@${name}`);

export const hasItemSettings = ({ xml }: Placed): boolean => SETTINGS.some((name) => attribute(xml, name));

/** Gives each item among the contents of a scope its rules, and refuses such rules on anything else. */
export function readItems(
  scope: FlowNode,
  contents: Placed[],
  output: CollectedOutput | undefined,
  reading: Reading,
): Item[] {
  return contents.flatMap((placed) => {
    const { node, xml } = placed;
    const { id } = node;
    if (!isItem(node, scope)) {
      const setting = SETTINGS.find((name) => attribute(xml, name));
      if (setting) reading.findings.error(id, notAnItem(id, setting, scope));
      return [];
    }
    const asItem: ItemRules = {
      precondition: readRule('precondition', id, xml, reading),
      entryCondition: readRule('entryCondition', id, xml, reading),
      required: readRule('required', id, xml, reading),
      repeats: readRepeats(placed, reading),
      entryKey: output ? scopeAround(node, output, reading).key : node.key,
    };
    if (asItem.repeats === 'whenRearmed' && !asItem.precondition && !asItem.entryCondition) {
      reading.findings.error(id, neverRearmed(id));
    }
    return Object.assign(node, { asItem });
  });
}

function isItem(node: FlowNode, scope: FlowNode): boolean {
  const { type, incoming, isEventSubprocess, isForCompensation } = node;
  if (scope.type !== 'adHocSubProcess' || incoming.length > 0 || isEventSubprocess || isForCompensation) return false;
  return !['startEvent', 'endEvent', 'boundaryEvent', 'milestone'].includes(type) && eventKindOf(node) !== 'link';
}

function readRepeats({ node, xml }: Placed, { findings }: Reading): ItemRules['repeats'] {
  if (!readFlag(node.id, xml, 'caseline:repeatable', findings)) return 'never';
  const waitsForEvent = xml.name === 'intermediateCatchEvent' && eventKindOf(node) !== 'conditional';
  return waitsForEvent || xml.name === 'userTask' || xml.name === 'receiveTask' ? 'atOnce' : 'whenRearmed';
}

const eventKindOf = (node: FlowNode) => (node as Partial<Catcher>).event?.kind;

const notAnItem = (id: string, setting: string, scope: FlowNode): Failure => ({
  code: 'INVALID_SETTING',
  message: `"${id}" has ${setting}, but ${scope.type === 'adHocSubProcess' ? 'a flow or an event decides when it runs' : 'is not directly inside an ad-hoc subprocess'}.`,
  fix: 'Put it into an ad-hoc subprocess, with no flow that leads to it. On a flow, a conditional catch event waits for a condition, and a gateway skips an element.',
});

const neverRearmed = (id: string): Failure => ({
  code: 'INVALID_SETTING',
  message: `"${id}" is repeatable, but is no user task or catch event, and has no condition that says when to repeat.`,
  fix: 'Give it a caseline:precondition or caseline:entryCondition. It runs again each time that turns from false to true.',
});
