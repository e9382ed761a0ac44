import type { Failure } from '../contract.js';
import { behaviourOf } from '../elements/index.js';
import type { Boundary, FlowNode } from './model.js';
import type { Placed } from './read-flows.js';
import type { Reading } from './reading.js';
import { ACTIVITIES } from './vocabulary.js';
import { reference } from './xml.js';

/** Gives each activity of one scope its boundary events, in the order of the file. */
export function attachBoundaries(contents: Placed[], { elements, findings }: Reading): void {
  const nodes = new Map<string | undefined, FlowNode>(contents.map(({ node }) => [node.id, node]));
  const messages = new Set<string>();

  for (const { node, xml } of contents) {
    const boundary = elements.get(node.id);
    if (boundary?.type !== 'boundaryEvent') continue;
    const host = nodes.get(reference(xml, 'attachedToRef'));
    if (!host || !ACTIVITIES.has(host.type)) {
      findings.error(boundary.id, notAttached(boundary));
      continue;
    }
    host.boundaries.push(boundary);

    const { event } = boundary;
    const element = elements.get(host.id);
    if (element && !behaviourOf(element).hears?.(element).includes(event.kind)) {
      findings.warn(boundary.id, neverFires(boundary, host));
    }
    if (event.kind !== 'message') continue;
    const key = `${host.id} ${event.source}`;
    if (messages.has(key)) findings.error(boundary.id, sameMessageTwice(boundary, host));
    messages.add(key);
  }
}

const notAttached = ({ id }: Boundary): Failure => ({
  code: 'INVALID_EVENT',
  message: `The attachedToRef of boundary event "${id}" names no activity in the same process or subprocess.`,
  fix: 'Attach the event to a task, or remove it.',
});

const neverFires = ({ id, event }: Boundary, host: FlowNode): Failure => ({
  code: 'BOUNDARY_NEVER_FIRES',
  message: `Boundary event "${id}" never fires, because "${host.id}" ${event.kind === 'error' ? 'throws no errors' : 'does not wait'}.`,
  fix: 'Attach it to a user task or a queued service task, or remove it.',
});

const sameMessageTwice = ({ id }: Boundary, host: FlowNode): Failure => ({
  code: 'INVALID_EVENT',
  message: `Boundary event "${id}" waits for the same message as another one on "${host.id}".`,
  fix: 'Keep one, and branch after it.',
});
