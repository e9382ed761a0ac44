import type { Element } from '../elements/index.js';
import type { MultiInstanceBody } from '../elements/multi-instance.js';
import type { FlowNode } from '../model/model.js';

/** Says all about an element that decides what a token in it keeps. So a token goes only to one of which it says the same. */
export function kindOf(element: Element): string {
  if (element.type === 'multiInstanceBody') return kindOf(element.activity as Element);
  const { type, parent, isEventSubprocess, incoming } = element;
  return [
    parent?.type === 'multiInstanceBody' && !element.isHidden && loopKindOf(parent as MultiInstanceBody),
    element.type === 'intermediateCatchEvent' && element.event.kind,
    isEventSubprocess ? 'event subProcess' : type,
    collectsOutputs(element) && 'that collects outputs',
    incoming[0]?.source.type === 'eventBasedGateway' && 'behind an event-based gateway',
  ]
    .filter(Boolean)
    .join(' ');
}

function loopKindOf({ isSequential, isCamunda8, itemName, output }: MultiInstanceBody): string {
  const traits = [isCamunda8 && 'Camunda 8', itemName && 'items', output && 'outputs'].filter(Boolean);
  return `${isSequential ? 'sequential' : 'parallel'} multi-instance${traits.length > 0 ? ` (${traits.join(', ')})` : ''}`;
}

/** Each run of an item in such a phase has a scope of its own. */
export const collectsOutputs = ({ asPhase }: FlowNode): boolean =>
  asPhase?.items.some(({ key, asItem }) => asItem.entryKey !== key) ?? false;

const BEGUN_BY_OTHERS = ['process', 'startEvent', 'boundaryEvent', 'milestone', 'oneOffTask'];

/** Whether a token that enters it simply does its work: no event, compensation or gateway has decided anything for it. */
export const isPlainStep = ({ type, isHidden, isEventSubprocess, isForCompensation, incoming }: FlowNode): boolean =>
  !BEGUN_BY_OTHERS.includes(type) &&
  !(isHidden || isEventSubprocess || isForCompensation) &&
  incoming[0]?.source.type !== 'eventBasedGateway';
