import type { Named } from './contract.js';
import type { Model } from './model/model.js';
import { isExpression } from './model/setting.js';

const throwing = ['endEvent', 'intermediateThrowEvent', 'sendTask'];

/** The messages and signals that a model may come to wait for. A name that an expression decides is null. */
export function heardBy({ elements }: Model): { kind: Named['kind']; name: string | null }[] {
  return [...elements.values()].flatMap((element) => {
    if (!('event' in element) || throwing.includes(element.type)) return [];
    const { event } = element;
    if (event.kind !== 'message' && event.kind !== 'signal') return [];
    return { kind: event.kind, name: isExpression(event.source) ? null : event.source.trim() };
  });
}
