import type { Failure } from '../contract.js';
import { warnOfUnused } from '../model/check-parts.js';
import type { Catcher, EventDefinition } from '../model/model.js';
import { EVENT_PARTS, KEY_PART, readEvent, readNamed } from '../model/read-event.js';
import { attribute } from '../model/xml.js';
import { complete } from '../run/move.js';
import { endWait, waitFor } from '../run/subscriptions.js';
import { type Behaviour, type BpmnBehaviour, OUTSIDE_EVENTS } from './behaviour.js';

/** What an element does that waits for one event, and completes when it occurs. */
const catching: Behaviour<Catcher> = {
  enter(element, token, run) {
    // Behind an event-based gateway, it is entered because its event has occurred.
    const hasOccurred = element.event.kind === 'link' || element.incoming[0]?.source.type === 'eventBasedGateway';
    if (hasOccurred) run.proceed(token, 'completing');
    else waitFor(run, token, [element]);
  },

  triggered({ key }, owner, run, parts) {
    if (owner.elementKey === key) {
      if (parts.variables) run.data.assignLocal(owner.id, parts.variables);
      endWait(run, owner);
      run.proceed(owner, 'completing');
    } else {
      run.remove(complete(run, owner, run.elementOf(owner)));
      run.start([run.tokens.create(key, run.tokens.get(owner.scopeId), parts)]);
    }
  },
};

export const intermediateCatchEvent: BpmnBehaviour<Catcher<'intermediateCatchEvent'>> = {
  ...catching,
  reads: EVENT_PARTS,
  read: (node, xml, reading) => ({
    ...node,
    type: 'intermediateCatchEvent',
    event: readEvent(node.id, xml, [...OUTSIDE_EVENTS, 'conditional', 'link'], reading),
    interrupts: true,
  }),
};

export const receiveTask: BpmnBehaviour<Catcher<'receiveTask'>> = {
  ...catching,
  reads: ['@messageRef', KEY_PART],
  read(node, xml, reading) {
    const { id } = node;
    const hasMessage = attribute(xml, 'messageRef') !== undefined;
    if (!hasMessage) {
      reading.findings.warn(id, noMessage(id));
      warnOfUnused(id, xml, [KEY_PART], 'it refers to no message', reading.findings);
    }
    const event: EventDefinition = hasMessage
      ? readNamed('message', id, xml, reading)
      : { kind: 'message', source: id, name: () => id };
    return { ...node, type: 'receiveTask', event, interrupts: true };
  },
  hears: () => OUTSIDE_EVENTS,
};

const noMessage = (id: string): Failure => ({
  code: 'NO_MESSAGE',
  message: `Receive task "${id}" refers to no message, so it waits for one whose name is its id.`,
  fix: 'Send that message where Camunda 7 was sent a signal for the execution, or give the task a messageRef.',
});
