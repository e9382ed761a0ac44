import type { Failure } from '../contract.js';
import { checkDistinct } from '../model/check-structure.js';
import type { Catcher, Flow, FlowNode } from '../model/model.js';
import { waitFor } from '../run/subscriptions.js';
import type { BpmnBehaviour } from './behaviour.js';

/** Waits for the events of all the elements behind it, and goes to the one that occurs first. */
export const eventBasedGateway: BpmnBehaviour<FlowNode<'eventBasedGateway'>> = {
  read: (node) => ({ ...node, type: 'eventBasedGateway' }),

  check(gateway, { findings }) {
    const unfit = gateway.outgoing.filter((flow) => !fits(flow));
    for (const flow of unfit) findings.error(flow.target.id, unfitTarget(gateway, flow));
    if (gateway.outgoing.length === 0) findings.error(gateway.id, noEvents(gateway));
    if (unfit.length === 0) checkDistinct(eventsOf(gateway), findings);
  },

  enter: (gateway, token, run) => waitFor(run, token, eventsOf(gateway)),
};

export const eventsOf = ({ outgoing }: FlowNode): Catcher[] => outgoing.map(({ target }) => target as Catcher);

const fits = ({ target, condition, onTake }: Flow): boolean =>
  (target.type === 'intermediateCatchEvent' || target.type === 'receiveTask') &&
  (target as Catcher).event.kind !== 'link' &&
  target.incoming.length === 1 &&
  !condition &&
  onTake.length === 0;

const unfitTarget = (gateway: FlowNode, { target }: Flow): Failure => ({
  code: 'INVALID_FLOW',
  message: `"${target.id}" cannot follow event-based gateway "${gateway.id}" in this way.`,
  fix: 'Lead each flow, with no condition or listener, to a receive task or a catch event (not a link) that has no other incoming flow.',
});

const noEvents = ({ id }: FlowNode): Failure => ({
  code: 'INVALID_FLOW',
  message: `Event-based gateway "${id}" has no outgoing flow, so it would wait for ever.`,
  fix: 'Connect it to the events that it waits for.',
});
