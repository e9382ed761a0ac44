import { eventsOf } from '../elements/event-based-gateway.js';
import type { Element } from '../elements/index.js';
import type { Catcher } from '../model/model.js';
import type { Run } from '../run/run.js';
import { isOnPath, type Token } from '../state.js';

/** The events that a token at this element waits for, as against those that may happen to it meanwhile. */
export function awaitedAt(element: Element, { phase }: Token): Catcher[] {
  if (phase !== 'event') return [];
  return element.type === 'eventBasedGateway' ? eventsOf(element) : [element as Catcher];
}

/** Whether a subscription to the one can stand for the other. The store knows of a message whether it may come again. */
export const isSameEvent = (before: Catcher, after: Catcher): boolean =>
  before.event.kind === after.event.kind && (before.event.kind === 'timer' || before.interrupts === after.interrupts);

/** Those of the catchers for which the token still listens, given how far it has got. */
export function stillHeard(run: Run, owner: Token, catchers: readonly Catcher[]): Catcher[] {
  if (!['working', 'task', 'event', 'children'].includes(owner.phase)) return [];
  if (run.tokens.childrenOf(owner).some(({ thrown }) => thrown?.kind === 'error')) return [];
  return catchers.filter(({ type }) => type !== 'startEvent' || !isInterrupted(run, owner));
}

export const isInterrupted = (run: Run, scope: Token): boolean =>
  run.tokens.childrenOf(scope).some((token) => isOnPath(token) && hasInterrupted(run, token));

/** Whether the token is that of an event subprocess which has ended all else in its scope. */
export function hasInterrupted(run: Run, token: Token): boolean {
  const { isEventSubprocess, starts = [] } = run.elementOf(token);
  return !!isEventSubprocess && starts.some(({ id, interrupts }) => id === token.startId && interrupts);
}
