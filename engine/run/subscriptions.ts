import type { Subscription, TokenId } from '../contract.js';
import type { EventSource, FlowNode } from '../model/model.js';
import type { Expected, Token, Wait } from '../state.js';
import type { Timer } from '../time/schedule.js';
import type { Run } from './run.js';

/** Starts a token inside `owner` that waits for a timer or a message. `Trigger` takes it to its element's behaviour. */
export function subscribe(run: Run, owner: Token, elementId: string, expected: Expected): void {
  const { id } = run.tokens.create(elementId, owner.id);
  run.tokens.update(id, { phase: 'subscribed', expected });
}

export const expectTimer = ({ dueAt, cycle }: Timer): Expected => ({
  trigger: { kind: 'timer', dueAt },
  ...(cycle && { cycle }),
});

export function expectEvent(run: Run, owner: Token, source: EventSource): Expected {
  const environment = run.environmentOf(owner);
  return source.kind === 'timer'
    ? expectTimer(source.schedule(environment)(environment.now))
    : { trigger: { kind: 'message', name: source.name(environment) } };
}

/** An activity listens for its boundary events for as long as it waits. */
export function waitWithBoundaries(run: Run, token: Token, { boundaries }: FlowNode, phase: Wait): void {
  run.wait(token, phase);
  for (const { id, event } of boundaries) {
    if (event.kind !== 'error') subscribe(run, token, id, { ...expectEvent(run, token, event), isAttached: true });
  }
}

/** What the token waited for has come. Its subscriptions end now, so that none can interrupt a stored result. */
export function endWait(run: Run, token: Token): void {
  for (const { id } of run.tokens.inside(token)) run.tokens.remove(id);
  run.stopAtSavePoint(token, 'completing');
}

export function toSubscription({ id, elementId, scopeId }: Token, { trigger, isAttached }: Expected): Subscription {
  return { tokenId: id, elementId, trigger, ...(isAttached && { attachedTo: scopeId as TokenId }) };
}
