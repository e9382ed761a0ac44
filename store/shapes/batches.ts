import Type, { type Static } from 'typebox';
import { Id, Nullable, Time, titled } from './common.js';

export const itemStatuses = ['pending', 'sent', 'applied', 'refused', 'failed'] as const;
export const ItemStatus = Type.Enum([...itemStatuses]);
export const BatchStatus = Type.Enum(['running', 'paused', 'completed', 'cancelled']);

export const BatchView = titled('Batch', {
  id: Id,
  action: Type.String(),
  status: BatchStatus,
  total: Type.Integer(),
  counts: Type.Record(ItemStatus, Type.Integer()),
  createdBy: Type.String(),
  createdAt: Time,
  endedAt: Nullable(Time),
});
export type BatchView = Static<typeof BatchView>;

export const BatchItemView = titled('BatchItem', {
  position: Type.Integer(),
  id: Id,
  caseId: Nullable(Id),
  status: ItemStatus,
  code: Nullable(Type.String()),
  detail: Nullable(Type.String()),
});
export type BatchItemView = Static<typeof BatchItemView>;
