import type { Failure } from '../contract.js';
import { checkParts } from './check-parts.js';
import type { Flow, FlowNode } from './model.js';
import { readFormalExpression } from './read-code.js';
import { claimId } from './read-id.js';
import { effectsOn, readListeners } from './read-listeners.js';
import type { Reading } from './reading.js';
import { typed } from './setting.js';
import { BOOLEAN } from './setting-types.js';
import { attribute, childNamed, reference, type XmlElement } from './xml.js';

/** A node, with the XML that it was read from. For a multi-instance, its body. */
export interface Placed {
  readonly node: FlowNode;
  readonly xml: XmlElement;
}

const FLOW_PARTS = ['@sourceRef', '@targetRef', 'conditionExpression', 'camunda:executionListener'];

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
    const condition = readCondition(id, childNamed(xml, 'conditionExpression'), isDefault, reading);
    if (!source || !target) {
      findings.error(id, looseEnd(id, source ? 'targetRef' : 'sourceRef'));
      continue;
    }
    const listeners = readListeners(source, xml, { sort: 'execution', events: ['take'], flowId: id }, reading);
    connect({ id, source, target, condition, isDefault, onTake: effectsOn('take', listeners) });
  }

  for (const [node, defaultId] of defaults) {
    if (defaultId && !node.outgoing.some(({ isDefault }) => isDefault)) findings.error(node.id, badDefault(node.id));
  }
}

export function connect(flow: Flow): void {
  flow.source.outgoing.push(flow);
  flow.target.incoming.push(flow);
}

function readCondition(
  id: string,
  xml: XmlElement | undefined,
  isDefault: boolean,
  reading: Reading,
): Flow['condition'] {
  if (isDefault && xml?.text.trim()) reading.findings.warn(id, conditionOnDefault(id));
  const place = { id, setting: 'condition' };
  return xml && !isDefault ? typed(place, BOOLEAN, readFormalExpression(place, xml, reading)) : null;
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
