import { DEFAULT_MESSAGE_TTL_MS, type Named, type Variables } from '../../engine/index.js';
import type { CaseTransaction } from '../cases/change-cases.js';
import { requireActive } from '../cases/run-engine.js';
import { requireRoomToWait } from '../cases/triggers.js';
import type { Cause } from '../commands.js';
import { idFrom, newId } from '../ids.js';
import { caseNotFound } from '../refusal.js';
import type { Request } from '../requests.js';
import { checkSize } from '../storable.js';
import { checkResult } from '../tasks/completion.js';
import type { Spanned } from '../telemetry/traceparent.js';

/** A message or a signal, as its sender gives it. */
export interface Sending {
  kind: Named['kind'];
  name: string;
  /** A second one with this id, for the same name, key and case, is dropped. */
  id?: string;
  correlationKey?: string;
  caseId?: string;
  payload: Variables;
  ttlMs?: number;
}

/** One that a transaction has accepted, and will have stored and routed before it commits. */
export interface Letter extends Sending, Cause, Spanned {
  messageId: string;
  ttlMs: number;
  fromCaseId?: string;
}

export function letterOf({ actor, lane }: Cause, sending: Sending): Letter {
  const { kind, name, id, correlationKey = null, caseId = null } = sending;
  const isKept = kind === 'message' || (correlationKey !== null && caseId === null);
  return {
    ...sending,
    actor,
    lane,
    messageId: id === undefined ? newId() : idFrom(kind, name, correlationKey, caseId, id),
    ttlMs: sending.ttlMs ?? (isKept ? DEFAULT_MESSAGE_TTL_MS : 0),
  };
}

/** Needs no case to be locked. Those with one key reach their case in the order of these calls. */
export function post(
  { store, letters, spans }: CaseTransaction,
  cause: Cause,
  sending: Sending,
): { messageId: string } {
  checkSize(sending.payload, 'The payload', store.policy.limits);
  const letter = letterOf(cause, sending);
  letters.push({ ...letter, traceparent: spans.current });
  return { messageId: letter.messageId };
}

/** For a caller who waits, and can be told at once that the case which they name will not take it. */
export function send(actor: string, sending: Sending): Request<{ messageId: string }> {
  const { caseId } = sending;
  return {
    caseId,
    perform(transaction) {
      if (caseId !== undefined) {
        const file = transaction.files.get(caseId);
        if (!file) throw caseNotFound(caseId);
        requireActive(file);
        checkResult(file, sending.payload);
        requireRoomToWait(file);
      }
      return post(transaction, { actor, lane: 'normal' }, sending);
    },
  };
}
