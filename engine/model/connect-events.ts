import type { Failure } from '../contract.js';
import { behaviourOf } from '../elements/index.js';
import { type Associations, setHandler } from './connect-compensation.js';
import { connectLinks } from './connect-links.js';
import type { Catcher, FlowNode } from './model.js';
import { invalidEvent } from './read-event.js';
import type { Placed } from './read-flows.js';
import type { Reading } from './reading.js';
import { ACTIVITIES } from './vocabulary.js';
import { reference } from './xml.js';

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
      // Camunda 7 undoes each instance of a multi-instance, and Camunda 8 the whole loop at once.
      const undone = reading.isCamunda8 ? host.node : elements.get(host.node.id);
      setHandler(undone ?? host.node, element, handlers, reading);
    }
  }
  connectLinks(contents, reading);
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
