import type { Failure } from '../contract.js';
import { checkParts } from './check-parts.js';
import type { FlowNode } from './model.js';
import { readCondition } from './read-condition.js';
import { claimId } from './read-id.js';
import type { Reading } from './reading.js';
import { attribute, childNamed, reference, type XmlElement } from './xml.js';

/** A node, with the XML that it was read from. */
export interface Placed {
  readonly node: FlowNode;
  readonly xml: XmlElement;
}

const FLOW_PARTS = ['@sourceRef', '@targetRef', 'conditionExpression'];

/** Connects the nodes of one scope. The flows decide; a node's `incoming` and `outgoing` only repeat them. */
export function readFlows(scope: XmlElement, contents: Placed[], reading: Reading): void {
  const { findings } = reading;
  const nodes = new Map<string | undefined, FlowNode>(contents.map(({ node }) => [node.id, node]));
  const defaults = new Map(contents.map(({ node, xml }) => [node, reference(xml, 'default')]));

  for (const xml of scope.children.filter(({ name }) => name === 'sequenceFlow')) {
    const source = nodes.get(reference(xml, 'sourceRef'));
    const target = nodes.get(reference(xml, 'targetRef'));
    const id = attribute(xml, 'id') ? claimId(xml, reading) : standInId(source, target);
    if (id === undefined) continue;
    checkParts(id, xml, FLOW_PARTS, findings);
    const isDefault = source !== undefined && defaults.get(source) === id;
    const conditionXml = childNamed(xml, 'conditionExpression');
    if (isDefault && conditionXml?.text.trim()) findings.warn(id, conditionOnDefault(id));
    const condition = conditionXml && !isDefault ? readCondition(id, conditionXml, reading) : null;
    if (source && target) {
      const flow = { id, target, condition, isDefault };
      source.outgoing.push(flow);
      target.incoming.push(flow);
    } else {
      findings.error(id, looseEnd(id, source ? 'targetRef' : 'sourceRef'));
    }
  }

  for (const [node, defaultId] of defaults) {
    if (defaultId && !node.outgoing.some(({ isDefault }) => isDefault)) findings.error(node.id, badDefault(node.id));
  }
}

/** Hand-written models often leave flows without ids. A join must still tell its flows apart, hence the number. */
const standInId = (source: FlowNode | undefined, target: FlowNode | undefined): string =>
  `${source?.id ?? '?'} -> ${target?.id ?? '?'} #${(target?.incoming.length ?? 0) + 1}`;

const looseEnd = (id: string, end: string): Failure => ({
  code: 'INVALID_FLOW',
  message: `The ${end} of flow "${id}" names no element in the same process or subprocess.`,
  fix: 'Connect both ends of the flow, or remove it.',
});

const badDefault = (id: string): Failure => ({
  code: 'INVALID_FLOW',
  message: `The default flow of "${id}" is not one of its outgoing flows.`,
  fix: 'Name a flow that leaves the element, or remove the default attribute.',
});

const conditionOnDefault = (id: string): Failure => ({
  code: 'CONDITION_IGNORED',
  message: `The condition of flow "${id}" is ignored, because it is a default flow.`,
  fix: 'Remove the condition, or make another flow the default.',
});
