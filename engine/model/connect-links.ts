import type { Failure } from '../contract.js';
import type { FlowNode } from './model.js';
import { invalidEvent } from './read-event.js';
import { connect, type Placed } from './read-flows.js';
import type { Reading } from './reading.js';

/** A link is a flow that is not drawn. */
export function connectLinks(contents: Placed[], { elements, findings }: Reading): void {
  const links = contents.flatMap(({ node }) => {
    const element = elements.get(node.key);
    return element && 'event' in element && element.event.kind === 'link' ? { node, name: element.event.name } : [];
  });
  const targets = new Map<string, FlowNode>();
  for (const { node, name } of links.filter(({ node }) => node.type === 'intermediateCatchEvent')) {
    if (targets.has(name)) findings.error(node.id, secondLinkTarget(node, name));
    targets.set(name, node);
  }
  for (const { node: source, name } of links.filter(({ node }) => node.type === 'intermediateThrowEvent')) {
    const target = targets.get(name);
    if (!target || source.outgoing.length > 0) findings.error(source.id, badLink(source, name));
    else connect({ id: `${source.id} link`, source, target, condition: null, isDefault: false, onTake: [] });
  }
}

const secondLinkTarget = ({ id }: FlowNode, name: string): Failure =>
  invalidEvent(`"${id}" is a second event that catches the link "${name}".`, 'Rename one of the links.');

const badLink = ({ id }: FlowNode, name: string): Failure =>
  invalidEvent(
    `"${id}" throws the link "${name}", and has an outgoing flow or no catch event of that name in its scope.`,
    'Add a link catch event of that name, and let the flow leave from there.',
  );
