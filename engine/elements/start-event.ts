import { warnOfUnused } from '../model/check-parts.js';
import type { Catcher, FlowNode } from '../model/model.js';
import { EVENT_PARTS, KEY_PART, readEvent } from '../model/read-event.js';
import { attribute, isFalse } from '../model/xml.js';
import { interrupt, othersIn } from '../run/cancel.js';
import { type BpmnBehaviour, OUTSIDE_EVENTS, passThrough } from './behaviour.js';
import { CAUGHT_EVENTS, checkInterrupts } from './boundary-event.js';

export interface StartEvent extends Catcher<'startEvent'> {
  readonly initiatorVariable: string | undefined;
}

export const startEvent: BpmnBehaviour<StartEvent> = {
  reads: [...EVENT_PARTS, '@camunda:initiator', 'camunda:formData'],
  read(node, xml, reading) {
    if (node.parent?.type !== 'process') {
      warnOfUnused(node.id, xml, ['@camunda:initiator'], 'only a case has an initiator', reading.findings);
    } else warnOfUnused(node.id, xml, [KEY_PART], "a message's own key becomes the business key", reading.findings);
    return {
      ...node,
      type: 'startEvent',
      event: readEvent(node.id, xml, kindsIn(node.parent), reading),
      interrupts: !isFalse(attribute(xml, 'isInterrupting')),
      initiatorVariable: attribute(xml, 'camunda:initiator'),
    };
  },
  check: checkInterrupts,

  /** Starts its event subprocess. One that interrupts ends all else in the scope, the other subscriptions included. */
  triggered({ id, parent, interrupts }, scope, run, { variables: payload }) {
    if (interrupts) interrupt(run, othersIn(run, scope));
    if (interrupts || scope.phase === 'completing') run.wait(scope, 'children');
    run.start([run.tokens.create((parent as FlowNode).key, scope, { startId: id, ...(payload && { payload }) })]);
  },

  enter: passThrough,
};

function kindsIn(scope: FlowNode | undefined) {
  if (scope?.isEventSubprocess) return CAUGHT_EVENTS;
  return scope?.type === 'process' ? (['none', ...OUTSIDE_EVENTS, 'conditional'] as const) : (['none'] as const);
}
