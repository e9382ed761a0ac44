import { behaviourNamed, behaviourOf } from '../elements/index.js';
import { isMilestone, readMilestone } from '../elements/milestone.js';
import { ONE_OFF_ID, oneOffElement } from '../elements/one-off-task.js';
import { checkParts } from './check-parts.js';
import { checkPaths } from './check-paths.js';
import { checkCatchers, checkConnections } from './check-structure.js';
import { type Associations, compensationOf, readAssociations } from './connect-compensation.js';
import { connectEvents } from './connect-events.js';
import type { FlowNode, Model, Needs } from './model.js';
import { bareNode, isJoin } from './nodes.js';
import { readDataNames } from './read-data-associations.js';
import { EFFECT_PARTS, PROCESS_EFFECT_PARTS, readEffects } from './read-effects.js';
import { type Placed, readFlows } from './read-flows.js';
import { warnOfConnectorSettings } from './read-handler.js';
import { claimId } from './read-id.js';
import { ITEM_PARTS } from './read-items.js';
import { LOOP, readLoop } from './read-loop.js';
import { readMetadata } from './read-metadata.js';
import { readPhase } from './read-phase.js';
import { versionTagOf } from './read-reference.js';
import { readRetention } from './read-retention.js';
import { readSavePoints, SAVE_POINT_PARTS } from './read-save-points.js';
import { readTaskDefaults } from './read-task-options.js';
import { readTimeZone } from './read-timer.js';
import type { FileReading, Reading } from './reading.js';
import { unsupportedElement } from './unsupported.js';
import { ACTIVITIES, FLOW_NODES } from './vocabulary.js';
import { attribute, childNamed, descendantsOf, isTrue, type XmlElement } from './xml.js';

const FLOW_NODE_PARTS = [...SAVE_POINT_PARTS, ...EFFECT_PARTS, ...ITEM_PARTS];
const ACTIVITY_PARTS = [...FLOW_NODE_PARTS, '@default', '@isForCompensation', LOOP];

export function readProcess(
  xml: XmlElement,
  file: FileReading,
): Omit<Model, 'resources' | 'dossierSchema' | 'guidance'> | undefined {
  const id = claimId(xml, file);
  if (id === undefined) return undefined;
  const needs: Needs = {
    pools: new Map(),
    tasks: new Map(),
    inlineTasks: new Set(),
    functions: new Map(),
    thrownMessages: new Map(),
    processes: [],
    decisions: [],
  };
  const reading: Reading = {
    ...file,
    processId: id,
    defaults: readTaskDefaults(id, xml, { ...file, needs }),
    needs,
    wiring: { handlers: [], wires: [] },
    dataNames: readDataNames(xml),
    milestoneIds: new Set(descendantsOf(xml).flatMap((each) => (isMilestone(each) && attribute(each, 'id')) || [])),
    elements: new Map(),
  };
  const { elements, findings } = reading;
  const errorCount = findings.errors.length;

  const process = readElement(
    bareNode('process', { id, name: attribute(xml, 'name') ?? null }, undefined),
    xml,
    reading,
  );
  readScope(process, xml, readAssociations(descendantsOf(xml)), reading);
  for (const element of elements.values()) {
    checkCatchers(element, findings);
    behaviourOf(element).check?.(element, reading);
  }
  if (findings.errors.length === errorCount) checkPaths([...elements.values()], findings);
  elements.set(ONE_OFF_ID, oneOffElement(process, reading.defaults));

  return {
    id,
    name: process.name,
    versionTag: versionTagOf(xml),
    timeZone: readTimeZone(id, xml, reading),
    retention: readRetention(id, xml, reading),
    needs,
    wiring: reading.wiring,
    metadata: readMetadata(xml, reading),
    starts: process.starts ?? [],
    hasInclusiveJoins: [...elements.values()].some((node) => node.type === 'inclusiveGateway' && isJoin(node)),
    milestoneIds: reading.milestoneIds,
    elements,
  };
}

/** Reads the nodes directly inside a process or subprocess, and the flows, which never cross its border. */
function readScope(scope: FlowNode, scopeXml: XmlElement, associations: Associations, reading: Reading): void {
  const contents: Placed[] = [];
  for (const xml of scopeXml.children.filter(({ name }) => FLOW_NODES.has(name))) {
    const id = claimId(xml, reading, scope.id);
    if (id === undefined) continue;
    if (isMilestone(xml)) {
      contents.push({ xml, node: readMilestone(id, xml, scope, reading) });
      continue;
    }
    const node = Object.assign(
      bareNode(xml.name, { id, name: attribute(xml, 'name') ?? null }, scope),
      readSavePoints(id, xml, reading),
      { isForCompensation: isTrue(attribute(xml, 'isForCompensation')) },
    );
    const read = (each: FlowNode) => readElement(each, xml, reading);
    const loop = ACTIVITIES.has(xml.name) ? childNamed(xml, LOOP) : undefined;
    const outer = loop ? readLoop(node, xml, loop, read, reading) : read(node);
    contents.push({ xml, node: outer });

    const element = reading.elements.get(id);
    if (element?.type === 'startEvent') scope.starts?.push(element);
    if (element?.starts) readScope(element, xml, associations, reading);
    if (element?.starts && !element.isEventSubprocess) compensationOf(element, reading);
    if (loop) compensationOf(outer, reading);
  }
  readFlows(scopeXml, contents, reading);
  connectEvents(scope, contents, associations, reading);
  readPhase(scope, scopeXml, contents, reading);
  for (const { node } of contents) checkConnections(node, reading.findings);
}

/** A refused element still gives a node, so that the flows around it raise no findings of their own. */
function readElement(node: FlowNode, xml: XmlElement, reading: Reading): FlowNode {
  const behaviour = behaviourNamed(xml.name);
  if (!behaviour) {
    reading.findings.error(node.id, unsupportedElement(node.id, xml.name));
    return node;
  }
  const common = ACTIVITIES.has(xml.name)
    ? ACTIVITY_PARTS
    : FLOW_NODES.has(xml.name)
      ? FLOW_NODE_PARTS
      : PROCESS_EFFECT_PARTS;
  checkParts(node.id, xml, [...(behaviour.reads ?? []), ...common], reading.findings);
  const read = behaviour.read(Object.assign({}, node, readEffects(node, xml, reading)), xml, reading);
  // Copied so that elements of one kind share a hidden class in V8, which those built by spreading do not.
  const element = Object.assign({}, read);
  reading.elements.set(node.id, element);
  warnOfConnectorSettings(node.id, xml, reading);
  return element;
}
