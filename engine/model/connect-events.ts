import type { Failure } from '../contract.js';
import { behaviourOf } from '../elements/index.js';
import { bareNode, type Catcher, type Compensation, type FlowNode } from './model.js';
import { invalidEvent } from './read-event.js';
import { connect, type Placed } from './read-flows.js';
import type { Reading } from './reading.js';
import { ACTIVITIES } from './vocabulary.js';
import { reference, type XmlElement } from './xml.js';

/** The other end of each association in a process, by the id at either end. */
export type Associations = ReadonlyMap<string | undefined, string[]>;

export function readAssociations(all: XmlElement[]): Associations {
  const ends = new Map<string | undefined, string[]>();
  for (const xml of all.filter(({ name }) => name === 'association')) {
    const [source = '', target = ''] = [reference(xml, 'sourceRef'), reference(xml, 'targetRef')];
    if (!ends.get(source)?.push(target)) ends.set(source, [target]);
    if (!ends.get(target)?.push(source)) ends.set(target, [source]);
  }
  return ends;
}

/** Makes the connections in one scope that no flow shows: boundary events, event subprocesses, compensation and links. */
export function connectEvents(scope: FlowNode, contents: Placed[], associations: Associations, reading: Reading): void {
  const { elements, findings } = reading;
  const placed = new Map<string | undefined, Placed>(contents.map((each) => [each.node.id, each]));
  for (const { node, xml } of contents) {
    const element = elements.get(node.key);
    if (element?.isEventSubprocess) attachEventSubprocess(scope, element, reading);
    if (element?.type !== 'boundaryEvent') continue;
    const host = placed.get(reference(xml, 'attachedToRef'));
    if (!host || !ACTIVITIES.has(host.xml.name)) findings.error(node.id, notAttached(node));
    else if (element.event.kind !== 'compensate') attachBoundary(host.node, element, reading);
    else {
      const handlers = (associations.get(node.id) ?? []).flatMap((id) => placed.get(id)?.node ?? []);
      setHandler(elements.get(host.node.id) ?? host.node, element, handlers, reading);
    }
  }
  connectLinks(contents, reading);
}

/** Any scope can be compensated, by undoing what has completed in it. */
export function compensationOf(activity: FlowNode, { elements }: Reading): Compensation {
  const key = `${activity.key} compensation`;
  activity.compensation ??= {
    ...bareNode('compensation', activity, activity.parent),
    key,
    isHidden: true,
    handler: undefined,
  };
  elements.set(key, activity.compensation);
  return activity.compensation;
}

function attachBoundary(host: FlowNode, boundary: Catcher, reading: Reading): void {
  boundary.attachedTo = host;
  host.catchers.push(boundary);
  const activity = reading.elements.get(host.id);
  if (!activity) return;
  const { kind } = boundary.event;
  const hears = behaviourOf(activity).hears?.(activity) ?? [];
  if (hears.includes(kind) || kind === 'conditional' || kind === 'error') return;
  const severity = kind === 'escalation' || kind === 'cancel' ? 'error' : 'warn';
  reading.findings[severity](boundary.id, neverFires(boundary, host));
}

function attachEventSubprocess(scope: FlowNode, subprocess: FlowNode, reading: Reading): void {
  for (const start of subprocess.starts ?? []) {
    if (start.event.kind !== 'compensate') scope.catchers.push(start);
    else if (scope.type === 'process') reading.findings.error(start.id, processCannotBeCompensated(start));
    else setHandler(scope, start, [subprocess], reading);
  }
}

function setHandler(activity: FlowNode, event: Catcher, [handler, ...others]: FlowNode[], reading: Reading): void {
  const compensation = compensationOf(activity, reading);
  if (!handler) reading.findings.warn(event.id, noHandler(event));
  else if (compensation.handler || others.length > 0) reading.findings.error(event.id, severalHandlers(activity));
  else if (!handler.isForCompensation && !handler.isEventSubprocess)
    reading.findings.error(handler.id, notMarked(handler));
  compensation.handler ??= handler;
}

/** A link is a flow that is not drawn. */
function connectLinks(contents: Placed[], { elements, findings }: Reading): void {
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

const notAttached = ({ id }: FlowNode): Failure =>
  invalidEvent(
    `The attachedToRef of boundary event "${id}" names no activity in the same process or subprocess.`,
    'Attach the event to a task, or remove it.',
  );

const WHY_NEVER: Partial<Record<string, string>> = {
  escalation: 'is no subprocess, call activity or user task',
  cancel: 'is no transaction',
};

const neverFires = ({ id, event }: Catcher, host: FlowNode): Failure => ({
  code: 'BOUNDARY_NEVER_FIRES',
  message: `Boundary event "${id}" never fires, because "${host.id}" ${WHY_NEVER[event.kind] ?? 'does not wait'}.`,
  fix: 'Attach it to an activity where its event can occur, or remove it.',
});

const processCannotBeCompensated = ({ id }: Catcher): Failure =>
  invalidEvent(
    `"${id}" starts a compensation of the whole process, which nothing can ask for.`,
    'Move its event subprocess into the subprocess that it undoes.',
  );

const noHandler = ({ id }: Catcher): Failure =>
  invalidEvent(
    `Compensation event "${id}" has no handler, so it undoes nothing.`,
    'Draw an association from it to a task.',
  );

const severalHandlers = ({ id }: FlowNode): Failure =>
  invalidEvent(`"${id}" has more than one compensation handler.`, 'Keep one. A subprocess can hold several steps.');

const notMarked = ({ id }: FlowNode): Failure =>
  invalidEvent(
    `"${id}" is used as a compensation handler, but is not marked as one.`,
    'Set isForCompensation="true" on it.',
  );

const secondLinkTarget = ({ id }: FlowNode, name: string): Failure =>
  invalidEvent(`"${id}" is a second event that catches the link "${name}".`, 'Rename one of the links.');

const badLink = ({ id }: FlowNode, name: string): Failure =>
  invalidEvent(
    `"${id}" throws the link "${name}", and has an outgoing flow or no catch event of that name in its scope.`,
    'Add a link catch event of that name, and let the flow leave from there.',
  );
