import type { Catcher } from '../model/model.js';
import { EVENT_PARTS, invalidEvent, readEvent } from '../model/read-event.js';
import type { Reading } from '../model/reading.js';
import { attribute, isFalse } from '../model/xml.js';
import { interrupt } from '../run/cancel.js';
import { type BpmnBehaviour, OUTSIDE_EVENTS, passThrough } from './behaviour.js';

/** What can happen to an activity or a scope while it is under way. */
export const CAUGHT_EVENTS = [...OUTSIDE_EVENTS, 'conditional', 'error', 'escalation', 'compensate'] as const;

export const boundaryEvent: BpmnBehaviour<Catcher<'boundaryEvent'>> = {
  reads: ['@attachedToRef', '@cancelActivity', ...EVENT_PARTS],
  read: (node, xml, reading) => ({
    ...node,
    type: 'boundaryEvent',
    event: readEvent(node.id, xml, [...CAUGHT_EVENTS, 'cancel'], reading),
    interrupts: !isFalse(attribute(xml, 'cancelActivity')),
  }),
  check: checkInterrupts,

  triggered({ key, interrupts }, host, run, parts) {
    if (interrupts) interrupt(run, [host]);
    run.start([run.tokens.create(key, run.tokens.get(host.scopeId), parts)]);
  },

  enter: passThrough,
};

export function checkInterrupts({ id, event, interrupts }: Catcher, { findings }: Reading): void {
  if (interrupts || (event.kind !== 'error' && event.kind !== 'cancel')) return;
  const message = `"${id}" is marked as not interrupting, but ${event.kind} events always interrupt.`;
  findings.error(id, invalidEvent(message, 'Make it interrupting, or use an escalation.'));
}
