import type { Queries } from '../database/database.js';
import { messageNotFound } from '../refusal.js';
import type { Access } from '../rights/access.js';
import { messageInSight } from '../rights/addressees.js';
import type { MessageView, MessageWithPayload } from '../shapes/messages.js';
import { type Page, type Paging, pageOf } from './page.js';

const columns = `id as "messageId", kind, name, given_id as id, correlation_key as "correlationKey", status, reason,
                 case_id as "caseId", reached, sent_by as "sentBy", from_case_id as "fromCaseId",
                 received_at as "receivedAt", expires_at as "expiresAt"`;

export async function readMessage(db: Queries, messageId: string): Promise<MessageWithPayload> {
  const [found] = await db.query<MessageWithPayload>(
    `select ${columns}, payload from caseline.messages where id = $1`,
    [messageId],
  );
  if (!found) throw messageNotFound(messageId);
  return found;
}

export type MessageFilter = Partial<Pick<MessageView, 'kind' | 'status' | 'name' | 'correlationKey' | 'caseId'>>;

/** Newest first. */
export async function listMessages(
  db: Queries,
  access: Access,
  filter: MessageFilter & Paging,
): Promise<Page<MessageView>> {
  const { kind, status, name, correlationKey, caseId, cursor, limit } = filter;
  const parameters = [kind, status, name, correlationKey, caseId, cursor, limit + 1];
  const rows = await db.query<MessageView & { position: string }>(
    `select ${columns}, position::text from caseline.messages
     where ($1::text is null or kind = $1) and ($2::text is null or status = $2) and ($3::text is null or name = $3)
       and ($4::text is null or correlation_key = $4) and ($5::uuid is null or case_id = $5)
       and ($6::bigint is null or -position > -$6) and ${messageInSight(access, 'monitor', parameters)}
     order by -messages.position limit $7`,
    parameters,
  );
  const { items, next } = pageOf(rows, filter, ({ position }) => position);
  return { items: items.map(({ position: _, ...message }) => message), next };
}
