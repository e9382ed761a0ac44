import type { Failure } from '../contract.js';
import type { Findings } from './findings.js';
import type { Catcher, FlowNode } from './model.js';
import { invalidEvent } from './read-event.js';

/** Some elements are reached, or left, only by an event. */
export function checkConnections(node: FlowNode, findings: Findings): void {
  const { id, type, incoming, outgoing } = node;
  const apart =
    (node.isEventSubprocess && 'Event subprocess') ||
    (node.isForCompensation && 'Compensation handler') ||
    (type === 'milestone' && 'Milestone');
  const noWayIn = apart || (type === 'startEvent' && 'Start event') || (type === 'boundaryEvent' && 'Boundary event');
  const noWayOut = apart || (type === 'endEvent' && 'End event');
  if (noWayIn && incoming.length > 0) findings.error(id, forbiddenFlow(noWayIn, id, 'incoming'));
  if (noWayOut && outgoing.length > 0) findings.error(id, forbiddenFlow(noWayOut, id, 'outgoing'));
}

export function checkCatchers({ catchers, starts = [], isEventSubprocess }: FlowNode, findings: Findings): void {
  checkDistinct(
    catchers.filter(({ type }) => type === 'boundaryEvent'),
    findings,
  );
  checkDistinct(
    catchers.filter(({ type }) => type === 'startEvent'),
    findings,
  );
  if (!isEventSubprocess) checkDistinct(starts, findings);
}

/** Of two events that wait for the same thing in one place, one would never fire. */
export function checkDistinct(catchers: readonly Catcher[], findings: Findings): void {
  const seen = new Map<string, string>();
  for (const { id, event, type } of catchers) {
    const name = 'source' in event ? event.source : 'code' in event ? (event.code ?? '') : '';
    const mayRepeat =
      event.kind === 'timer' || event.kind === 'conditional' || (event.kind === 'signal' && type !== 'startEvent');
    const first = seen.get(`${event.kind} ${name}`);
    if (first && !mayRepeat) findings[event.kind === 'error' ? 'warn' : 'error'](id, sameEventTwice(id, first));
    seen.set(`${event.kind} ${name}`, first ?? id);
  }
}

const forbiddenFlow = (what: string, id: string, side: string): Failure => ({
  code: 'INVALID_FLOW',
  message: `${what} "${id}" has an ${side} flow, which it cannot have.`,
  fix: 'Remove the flow, or connect it to another element.',
});

const sameEventTwice = (id: string, first: string): Failure =>
  invalidEvent(`"${id}" waits for the same event as "${first}", in the same place.`, 'Keep one, and branch after it.');
