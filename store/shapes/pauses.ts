import Type, { type Static } from 'typebox';
import { Id, Time, titled } from './common.js';

export const PauseView = titled('Pause', {
  id: Id,
  scope: Type.Enum(['case-type', 'task-type']),
  name: Type.String(),
  pausedBy: Type.String(),
  pausedAt: Time,
});
export type PauseView = Static<typeof PauseView>;
