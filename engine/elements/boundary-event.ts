import type { Boundary } from '../model/model.js';
import { BOUNDARY_EVENT_PARTS, readBoundaryEvent } from '../model/read-event.js';
import { attribute, isFalse } from '../model/xml.js';
import { cancel } from '../run/cancel.js';
import type { Run } from '../run/run.js';
import { expectTimer, subscribe } from '../run/subscriptions.js';
import type { Token } from '../state.js';
import { nextTimer } from '../time/schedule.js';
import { type Behaviour, passThrough } from './behaviour.js';

export const boundaryEvent: Behaviour<Boundary> = {
  reads: ['@attachedToRef', '@cancelActivity', ...BOUNDARY_EVENT_PARTS],
  read: (node, xml, reading) => ({
    ...node,
    type: 'boundaryEvent',
    event: readBoundaryEvent(node.id, xml, reading),
    interrupts: !isFalse(attribute(xml, 'cancelActivity')),
  }),

  check({ id, incoming, event, interrupts }, { findings }) {
    if (incoming.length > 0) {
      findings.error(id, {
        code: 'INVALID_FLOW',
        message: `Boundary event "${id}" has an incoming flow.`,
        fix: 'Lead the flow to the element after the boundary event.',
      });
    }
    if (event.kind === 'error' && !interrupts) {
      findings.error(id, {
        code: 'INVALID_EVENT',
        message: `Error boundary event "${id}" is marked as not interrupting, but an error always ends its task.`,
        fix: 'Remove cancelActivity="false".',
      });
    }
  },

  triggered(boundary, host, run, subscription) {
    if (boundary.interrupts) cancel(run, host, 'interrupted');
    else if (boundary.event.kind === 'timer') rewind(run, host, subscription);
    run.stopBefore(run.tokens.create(boundary.id, host.scopeId));
  },

  enter: passThrough,
};

/** Each firing has a token of its own, so a repeated command cannot fire the next one. */
function rewind(run: Run, host: Token, { id, elementId, expected }: Token): void {
  run.tokens.remove(id);
  const next = expected?.cycle && nextTimer(expected.cycle, run.context.now);
  if (next) subscribe(run, host, elementId, { ...expectTimer(next), isAttached: true });
}
