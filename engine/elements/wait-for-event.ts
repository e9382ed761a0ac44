import type { EventSource, FlowNode } from '../model/model.js';
import { endWait, expectEvent, subscribe, waitWithBoundaries } from '../run/subscriptions.js';
import type { Behaviour } from './behaviour.js';

export interface Catching<Type extends string = string> extends FlowNode<Type> {
  readonly event: EventSource;
}

/** What an element does that waits for one timer or message, and completes when it comes. */
export const waitForEvent: Pick<Behaviour<Catching>, 'enter' | 'triggered'> = {
  enter(element, token, run) {
    subscribe(run, token, element.id, expectEvent(run, token, element.event));
    waitWithBoundaries(run, token, element, 'event');
  },

  triggered: (_element, token, run) => endWait(run, token),
};
