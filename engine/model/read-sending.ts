import type { Sent } from '../contract.js';
import type { TokenEnvironment } from '../run/environment.js';
import { checkPayload } from '../run/limits.js';
import { keyOf } from '../run/subscriptions.js';
import { warnOfUnused } from './check-parts.js';
import type { FlowNode, NamedEvent } from './model.js';
import { type Implementation, readImplementation } from './read-automatic-task.js';
import { KEY_PART, nameOfDeclared, readNamed } from './read-event.js';
import { gather, readTransfers } from './read-transfers.js';
import type { Reading } from './reading.js';
import { attribute, childNamed, type XmlElement } from './xml.js';

export const SENDING_PARTS = [KEY_PART, 'camunda:in'];

/** What an element throws as a message or a signal. `definition` is where it refers to that: a task, or an event's definition. */
export function readSending(
  id: string,
  event: NamedEvent,
  xml: XmlElement,
  definition: XmlElement,
  reading: Reading,
): (environment: TokenEnvironment) => Sent {
  const transfers = readTransfers(id, definition, 'in', reading);
  // Camunda 8 sends what the input mappings give.
  const sendsInputs = childNamed(xml, 'zeebe:ioMapping') !== undefined;
  const { kind } = event;
  return (environment) => {
    const { run, token } = environment;
    const payload = { ...(sendsInputs && run.data.ownedBy(token)), ...gather(transfers, environment) };
    checkPayload(payload, run.context.limits);
    const key = kind === 'message' ? keyOf(event, environment) : event.key?.(environment);
    return { type: 'Sent', kind, name: event.name(environment), key, payload };
  };
}

/** The handler that sends a message. Without one, the message goes to Caseline's own cases, if the element names it. */
export function readSender(
  node: FlowNode,
  xml: XmlElement,
  definition: XmlElement,
  reading: Reading,
): Implementation | undefined {
  const { id } = node;
  const handler = readImplementation(node, xml, definition, reading);
  if (handler || attribute(definition, 'camunda:type') || !nameOfDeclared('message', definition, reading)) {
    for (const each of new Set([xml, definition]))
      warnOfUnused(id, each, SENDING_PARTS, 'the message does not go to other cases', reading.findings);
    return handler;
  }
  const event = readNamed('message', id, definition, reading, xml) as NamedEvent;
  reading.needs.thrownMessages.set(id, event.source);
  const sending = readSending(id, event, xml, definition, reading);
  return {
    inline(environment) {
      environment.run.emit(sending(environment));
      return {};
    },
  };
}
