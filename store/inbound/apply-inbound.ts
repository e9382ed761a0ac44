import type { Fault } from '../../schemas/codec.js';
import type { Lane } from '../../schemas/records.generated.js';
import { type CaseTransaction, changeCases } from '../cases/change-cases.js';
import { addCase } from '../cases/start-case.js';
import { post } from '../messages/post.js';
import { Refusal } from '../refusal.js';
import type { Store } from '../store.js';
import type { Spanned } from '../telemetry/traceparent.js';
import type { Intent } from './intent.js';
import { forgetSeen, noteSeen, type Sighting, type Window } from './seen.js';

export interface Arrival extends Sighting, Spanned {
  intent: Intent;
  /** An operator has asked for it, so its age is no objection. */
  isReplay: boolean;
}

export const laneOf = ({ priority }: Intent): Lane => (priority === 'low' ? 'bulk' : 'normal');

/** Applies each record once, in order, in one transaction. Returns those that it refused. The binding is their actor. */
export function applyInbound(store: Store, window: Window, arrivals: Arrival[]): Promise<Map<Arrival, Fault>> {
  return changeCases(store, [], async (transaction) => {
    const { unseen, horizon } = await noteSeen(transaction.tx, window, arrivals);
    const refused = new Map<Arrival, Fault>();
    for (const arrival of arrivals) {
      if (!unseen.has(arrival.id)) continue;
      const isTooOld = arrival.timestamp <= horizon && !arrival.isReplay;
      const fault = isTooOld
        ? tooOld(arrival, horizon)
        : await transaction.spans.under(arrival, () => carryOut(transaction, window.binding, arrival.intent));
      if (fault) refused.set(arrival, fault);
      else unseen.delete(arrival.id);
    }
    await forgetSeen(transaction.tx, [...unseen]);
    return refused;
  });
}

async function carryOut(transaction: CaseTransaction, actor: string, intent: Intent): Promise<Fault | undefined> {
  const { kind, name, id, correlationKey, caseId, payload, ttl, priority, ...metadata } = intent;
  const cause = { actor, lane: laneOf(intent) };
  try {
    if (kind === 'start') {
      await addCase(transaction, cause, { type: name, businessKey: correlationKey, dossier: payload, metadata });
    } else post(transaction, cause, { kind, name, id, correlationKey, caseId, payload, ttlMs: ttl && ttl * 1000 });
    return undefined;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { code: 'NOT_APPLICABLE', fault: `${error.message} ${error.fix}` };
  }
}

const tooOld = ({ timestamp }: Arrival, horizon: number): Fault => ({
  code: 'TOO_OLD',
  fault:
    `The record is of ${new Date(timestamp).toISOString()}, and repeats can be told only after ` +
    `${new Date(horizon).toISOString()}, so it may have been applied before. If it was not, replay it.`,
});
