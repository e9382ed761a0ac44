import Type, { type Static } from 'typebox';
import { messageStatuses } from '../messages/message-rows.js';
import { Dossier, Id, Nullable, Time, titled } from './common.js';

export const MessageView = titled('Message', {
  messageId: Id,
  kind: Type.Enum(['message', 'signal']),
  name: Type.String(),
  id: Nullable(Type.String({ description: 'The one that its sender gave.' })),
  correlationKey: Nullable(Type.String()),
  status: Type.Enum([...messageStatuses]),
  reason: Nullable(Type.String({ description: 'Why no case has taken it, such as NOT_AWAITED.' })),
  caseId: Nullable(Type.String({ format: 'uuid', description: 'The case that it names, went to or started.' })),
  reached: Nullable(Type.Integer({ description: 'How many cases a signal for many has been sent to, or started.' })),
  sentBy: Type.String(),
  fromCaseId: Nullable(Type.String({ format: 'uuid', description: 'The case that threw it.' })),
  receivedAt: Time,
  expiresAt: Time,
});
export type MessageView = Static<typeof MessageView>;

export const MessageWithPayload = titled('MessageWithPayload', {
  ...MessageView.properties,
  payload: Nullable(Dossier),
});
export type MessageWithPayload = Static<typeof MessageWithPayload>;
