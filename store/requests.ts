import type { AuditRecord } from '../schemas/records.generated.js';
import { auditToSend } from './audit/publish.js';
import type { CaseFile } from './cases/case-file.js';
import { type CaseTransaction, changeCases } from './cases/change-cases.js';
import type { Command } from './commands.js';
import { type Idempotency, Replies } from './idempotency.js';
import { runParked } from './lock/parking.js';
import { caseNotFound, Refusal } from './refusal.js';
import type { Store } from './store.js';
import type { Spanned } from './telemetry/traceparent.js';

/** Something that a caller waits for. `perform` returns the reply as JSON, or throws a `Refusal`. */
export interface Request<Reply = unknown> extends Spanned {
  /** The case to lock first. */
  caseId?: string;
  /**
   * It shares a transaction only with its own kind. A slow one may take seconds. A deployment must have committed before
   * any case can see it, because processes keep the models that they have seen.
   */
  apart?: 'slow' | 'deployments';
  idempotency?: Idempotency;
  /** The case or the message with whose data a stored reply must go. By default the case that is locked. */
  subjectOf?(reply: Reply): string | undefined;
  /** Throws a `Refusal` if the caller has no right to the case as it is now, under its lock. A repeat must pass it too. */
  admit?(file: CaseFile): void;
  /** Makes the audit record that commits with it. */
  audit?(reply: unknown, outcome: 'changed' | 'repeated'): AuditRecord;
  perform(transaction: CaseTransaction): Reply | Promise<Reply>;
}

/** The reply to a request whose command was queued: a promise that it will be applied or become an incident. */
export interface Receipt {
  caseId: string;
  commandId: string;
}

export const receiptOf = ({ caseId, id }: Command): Receipt => ({ caseId, commandId: id });

export function onLockedCase<Reply>(
  caseId: string,
  perform: (file: CaseFile, transaction: CaseTransaction) => Reply | Promise<Reply>,
): Request<Reply> {
  return {
    caseId,
    perform(transaction) {
      const file = transaction.files.get(caseId);
      if (!file) throw caseNotFound(caseId);
      return perform(file, transaction);
    },
  };
}

/** For a request that may move the case. */
export function onCase<Reply>(caseId: string, perform: (file: CaseFile) => Reply): Request<Reply> {
  return onLockedCase(caseId, (file) => {
    const reply = perform(file);
    // The next request in this batch must not overtake what this one has unblocked.
    runParked(file);
    return reply;
  });
}

export type Answer = { reply: unknown } | { refusal: Refusal };

/** Performs many requests in one transaction, with their idempotency keys and audit records. */
export function answerRequests(store: Store, requests: Request[]): Promise<Answer[]> {
  const caseIds = requests.flatMap((request) => request.caseId ?? []);
  const keys = requests.flatMap((request) => request.idempotency ?? []);

  return changeCases(store, caseIds, async (transaction) => {
    // Read after the cases are locked: a repeat that raced its original must get that reply, not a conflict.
    const replies = await Replies.load(transaction.tx, keys);
    const answers: Answer[] = [];
    for (const request of requests) {
      try {
        const file = request.caseId && transaction.files.get(request.caseId);
        if (file) request.admit?.(file);
        const outcome = replies.has(request.idempotency) ? 'repeated' : 'changed';
        const reply = await replies.once(request, () =>
          transaction.spans.under(request, () => request.perform(transaction)),
        );
        if (request.audit) transaction.outgoing.push(auditToSend(store, request.audit(reply, outcome)));
        answers.push({ reply });
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        answers.push({ refusal: error });
      }
    }
    await replies.save(transaction.tx);
    return answers;
  });
}
