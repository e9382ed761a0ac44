import Type, { type Static } from 'typebox';
import type { Json } from '../../engine/index.js';
import { Id, Nullable, Time, titled } from './common.js';

// What readers get of a case's record and its retention.

export const Visibility = Type.Enum(['internal', 'public'], {
  description: 'What is public is also shown to those who may read the case but not inspect it, such as its applicant.',
});

const place = { elementId: Nullable(Type.String()), elementName: Nullable(Type.String()), taskId: Nullable(Id) };

export const TimelineView = titled('TimelineEntry', {
  at: Time,
  type: Type.String({ description: 'That of its step in the history, or Commented, or CommentRemoved.' }),
  actor: Nullable(Type.String({ description: 'Null where the reader may not know.' })),
  text: Type.String(),
  visibility: Visibility,
  ...place,
  commentId: Nullable(Id),
});

const Value = Type.Optional(Type.Unsafe<Json>({}));

export const TraceView = titled('TraceEntry', {
  sequence: Type.Integer({ description: 'Of the case event whose transaction made the change.' }),
  at: Time,
  actor: Type.String(),
  ...place,
  op: Type.Enum(['add', 'replace', 'remove'], { description: 'As in JSON Patch.' }),
  path: Type.String({ description: 'A JSON Pointer into the dossier.' }),
  before: Value,
  after: Value,
});

export const CommentView = titled('Comment', {
  id: Id,
  caseId: Id,
  author: Type.String(),
  text: Type.String(),
  visibility: Visibility,
  createdAt: Time,
});

const holdFields = {
  id: Id,
  caseId: Id,
  placedBy: Type.String(),
  placedAt: Time,
  liftedBy: Nullable(Type.String()),
  liftedAt: Nullable(Time),
};

export const HoldReceiptView = Type.Object({ ...holdFields, caseArchivedAt: Nullable(Time) });

export const RetentionView = titled('Retention', {
  caseId: Id,
  dueAt: Type.Union([Time, Type.Null()], { description: 'When it is to be archived, if it has ended and ever is.' }),
  archivedAt: Nullable(Time),
  erasedAt: Nullable(Time),
  hasCopiesLeft: Type.Boolean({ description: 'It is archived, and copies of its data have yet to be swept.' }),
  holds: Type.Array(Type.Object({ ...holdFields, reason: Type.String() }), { description: 'Also the lifted ones.' }),
});
export type RetentionView = Static<typeof RetentionView>;
