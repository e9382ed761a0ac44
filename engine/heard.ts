import type { Named } from './contract.js';
import type { FlowNode, Model, NamedEvent } from './model/model.js';
import { isExpression } from './model/setting.js';

const throwing = ['endEvent', 'intermediateThrowEvent', 'sendTask'];

/** The elements that wait for a message or a signal. */
export function namedEventsIn({ elements }: Model): { node: FlowNode; event: NamedEvent }[] {
  return [...elements.values()].flatMap((node) => {
    if (!('event' in node) || throwing.includes(node.type)) return [];
    const { event } = node;
    return event.kind === 'message' || event.kind === 'signal' ? { node, event } : [];
  });
}

/** The messages and signals that a model may come to wait for. A name that an expression decides is null. */
export const heardBy = (model: Model): { kind: Named['kind']; name: string | null }[] =>
  namedEventsIn(model).map(({ event: { kind, source } }) => ({
    kind,
    name: isExpression(source) ? null : source.trim(),
  }));
