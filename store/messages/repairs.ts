import { messageNotFound, Refusal } from '../refusal.js';
import type { Request } from '../requests.js';
import type { MessageWithPayload } from '../shapes/messages.js';
import { readMessage } from '../views/messages.js';
import type { Fate } from './message-rows.js';
import { post, type Sending } from './post.js';

type Stored = Pick<Sending, 'kind' | 'name' | 'payload'> &
  Pick<Fate, 'status'> & { correlationKey: string | null; caseId: string | null };

/** Posts a copy of a message that reached no case. The copy's id follows from the original's, so there is only one. */
export function resend(actor: string, messageId: string): Request<{ messageId: string }> {
  return {
    async perform(transaction) {
      const [stored] = await transaction.tx.query<Stored>(
        `select kind, name, payload, status, correlation_key as "correlationKey",
                case when address is null then case_id end as "caseId"
         from caseline.messages where id = $1`,
        [messageId],
      );
      if (!stored) throw messageNotFound(messageId);
      const { status, correlationKey, caseId, ...rest } = stored;
      if (status !== 'expired' && status !== 'unmatched' && status !== 'discarded') {
        throw new Refusal(
          'MESSAGE_NOT_LOST',
          `Message ${messageId} is ${status}, so a copy could reach a case as well.`,
          'Only one that is expired, unmatched or discarded can be sent again.',
        );
      }
      if (rest.payload === null) {
        throw new Refusal(
          'CASE_ARCHIVED',
          `The payload of message ${messageId} has gone with the data of its case.`,
          'Send a new message.',
        );
      }
      const copy = { ...rest, id: messageId, correlationKey: correlationKey ?? undefined, caseId: caseId ?? undefined };
      return post(transaction, { actor, lane: 'normal' }, copy);
    },
  };
}

/** Takes a message out of the buffer. One that is with a case is discarded there. */
export function discard(messageId: string): Request<MessageWithPayload> {
  return {
    // It locks the message's row and not its key, so it must not share a transaction with those that lock keys.
    apart: 'slow',
    subjectOf: () => messageId,
    async perform({ tx }) {
      await tx.query(
        `update caseline.messages set status = 'discarded', reason = null
         where id = $1 and status = 'buffered' and address is not null`,
        [messageId],
      );
      const message = await readMessage(tx, messageId);
      if (message.status === 'discarded') return message;
      throw new Refusal(
        'MESSAGE_NOT_BUFFERED',
        `Message ${messageId} is ${message.status}${message.caseId ? `, and with case ${message.caseId}` : ''}.`,
        'If it is parked in a case, discard it there: POST /v1/cases/:id/commands/:commandId/discard.',
      );
    },
  };
}
