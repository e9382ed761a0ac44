import Type, { type Static } from 'typebox';
import { Caller } from '../rights/callers.js';
import { Id, Nullable, Time, titled } from './common.js';

export const ApiKeyView = titled('ApiKey', {
  id: Id,
  ...Caller.properties,
  createdBy: Type.String(),
  createdAt: Time,
  expiresAt: Nullable(Time),
  revokedAt: Nullable(Time),
});
export type ApiKeyView = Static<typeof ApiKeyView>;
