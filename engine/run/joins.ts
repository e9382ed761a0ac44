import type { FlowNode } from '../model/model.js';
import { flowsInReach } from '../model/paths.js';
import { isOnPath, type Token } from '../state.js';
import type { Run } from './run.js';

/** Waits at a join, which fires on one token from each flow. A second token on one flow waits for the next round. */
export function join(run: Run, token: Token, gateway: FlowNode): void {
  if (gateway.incoming.length <= 1) run.proceed(token, 'completing');
  else fireIfReady(run, run.tokens.setPhase(token.id, 'join'), gateway);
}

/** An inclusive join may be waiting for a token that has since taken another way, or died. Returns the next to move. */
export function settleJoins(run: Run): Token | undefined {
  for (const scopeId of run.unsettled) {
    for (const token of run.tokens.arrivals.firstIn(scopeId)) {
      if (fireIfReady(run, token, run.elementOf(token))) return run.nextToMove();
    }
    run.unsettled.delete(scopeId);
  }
  return undefined;
}

/** Fires every join that has what it waits for, now that an operator has changed the case or its model. */
export function fireReadyJoins(run: Run): void {
  for (const { id } of run.tokens.all.filter(({ phase }) => phase === 'join')) {
    const token = run.tokens.find(id);
    if (token) fireIfReady(run, token, run.elementOf(token));
  }
}

function fireIfReady(run: Run, token: Token, gateway: FlowNode): boolean {
  const waiting = run.tokens.arrivals.beside(token);
  const isInclusive = gateway.type === 'inclusiveGateway';
  if (waiting.length < gateway.incoming.length && (!isInclusive || isAwaited(run, token, gateway))) return false;
  const byFlow = new Map(waiting.map((each) => [each.flowId, each])).set(token.flowId, token);
  if (byFlow.size < gateway.incoming.length && (!isInclusive || isAwaited(run, token, gateway))) return false;
  // Latest first, which is the cheapest order to remove them in.
  for (const { id } of [...byFlow.values()].reverse()) if (id !== token.id) run.tokens.remove(id);
  run.proceed(token, 'completing');
  return true;
}

/** BPMN's rule: the join waits for a token that can reach one of its empty flows, and none of its filled ones. */
function isAwaited(run: Run, token: Token, gateway: FlowNode): boolean {
  const waiting = run.tokens.arrivals.beside(token);
  const isFilled = (id: string | undefined) => waiting.some(({ flowId }) => flowId === id);
  return run.tokens.all.some((other) => {
    const { scopeId, elementKey, phase, flowId } = other;
    if (scopeId !== token.scopeId || !isOnPath(other)) return false;
    if (elementKey === gateway.key) return (phase === 'entering' || phase === 'working') && !isFilled(flowId);
    const flows = flowsInReach(run.elementOf(other), gateway);
    return flows.length > 0 && !flows.some(({ id }) => isFilled(id));
  });
}
