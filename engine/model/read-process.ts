import type { Failure } from '../contract.js';
import { behaviourNamed, behaviourOf } from '../elements/index.js';
import { attachBoundaries } from './attach-boundaries.js';
import { checkParts } from './check-parts.js';
import type { FlowNode, Model } from './model.js';
import { type Placed, readFlows } from './read-flows.js';
import { claimId } from './read-id.js';
import { readSavePoints, SAVE_POINT_PARTS } from './read-save-points.js';
import { readTaskDefaults } from './read-task-options.js';
import type { FileReading, Reading } from './reading.js';
import { unsupportedElement } from './unsupported.js';
import { FLOW_NODES, SCOPES } from './vocabulary.js';
import { attribute, type XmlElement } from './xml.js';

const NO_SAVE_POINTS = { before: undefined, after: undefined, retry: undefined, isBulk: false };

export function readProcess(xml: XmlElement, file: FileReading): Model | undefined {
  const id = claimId(xml, file);
  if (id === undefined) return undefined;
  const pools: Model['pools'] = [];
  const defaults = readTaskDefaults(id, xml, { ...file, pools });
  const reading: Reading = {
    ...file,
    defaults,
    pools,
    taskTypes: new Set(),
    inlineTaskTypes: new Set(),
    elements: new Map(),
  };

  const { name } = readNode(id, xml, reading);
  const startId = findStart(id, readScope(xml, reading), reading);
  const start = startId === undefined ? undefined : reading.elements.get(startId);
  return (
    start && {
      id,
      name,
      pools,
      taskTypes: [...reading.taskTypes],
      inlineTaskTypes: [...reading.inlineTaskTypes],
      start,
      elements: reading.elements,
    }
  );
}

/** Reads the nodes directly inside a process or subprocess, and the flows, which never cross its border. */
function readScope(scope: XmlElement, reading: Reading): Placed[] {
  const contents: Placed[] = [];
  for (const xml of scope.children.filter(({ name }) => FLOW_NODES.has(name))) {
    const id = claimId(xml, reading);
    if (id === undefined) continue;
    contents.push({ xml, node: readNode(id, xml, reading) });
    if (SCOPES.has(xml.name)) readScope(xml, reading);
  }
  readFlows(scope, contents, reading);
  attachBoundaries(contents, reading);
  for (const { node } of contents) {
    const element = reading.elements.get(node.id);
    if (element) behaviourOf(element).check?.(element, reading);
  }
  return contents;
}

/** A refused element still gives a node, so that the flows around it raise no findings of their own. */
function readNode(id: string, xml: XmlElement, reading: Reading): FlowNode {
  const isFlowNode = FLOW_NODES.has(xml.name);
  const node: FlowNode = {
    type: xml.name,
    id,
    name: attribute(xml, 'name') ?? null,
    incoming: [],
    outgoing: [],
    boundaries: [],
    ...(isFlowNode ? readSavePoints(id, xml, reading) : NO_SAVE_POINTS),
  };
  const behaviour = behaviourNamed(xml.name);
  if (!behaviour) {
    reading.findings.error(id, unsupportedElement(id, xml.name));
    return node;
  }
  checkParts(id, xml, [...(behaviour.reads ?? []), ...(isFlowNode ? SAVE_POINT_PARTS : [])], reading.findings);
  const element = behaviour.read(node, xml, reading);
  reading.elements.set(id, element);
  return element;
}

function findStart(processId: string, contents: Placed[], { findings }: Reading): string | undefined {
  const starts = contents.filter(({ xml }) => xml.name === 'startEvent');
  if (starts.length === 0) findings.error(processId, noStartEvent(processId));
  const [first, ...others] = starts.filter(
    ({ xml }) => !xml.children.some(({ name }) => /eventDefinition/i.test(name)),
  );
  for (const { node } of others) findings.error(node.id, secondStartEvent(processId, node.id));
  return first?.node.id;
}

const noStartEvent = (processId: string): Failure => ({
  code: 'NO_START_EVENT',
  message: `Process "${processId}" has no start event.`,
  fix: 'Add a start event, and connect it to the first element.',
});

const secondStartEvent = (processId: string, id: string): Failure => ({
  code: 'SEVERAL_START_EVENTS',
  message: `Process "${processId}" has another start event without a trigger besides "${id}".`,
  fix: 'Keep one, and branch after it with a gateway.',
});
