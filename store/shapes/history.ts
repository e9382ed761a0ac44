import Type, { type Static } from 'typebox';
import { Id, Time, titled } from './common.js';

export const HistoryEntry = titled('HistoryEntry', {
  sequence: Type.Integer(),
  at: Time,
  steps: Type.Array(
    Type.Object({
      type: Type.String(),
      actor: Type.String(),
      elementId: Type.Optional(Type.String()),
      elementType: Type.Optional(Type.String()),
      processId: Type.Optional(Type.String({ description: 'For an element of a called process.' })),
      processVersion: Type.Optional(Type.Integer({ description: 'For an element of a called process.' })),
      visit: Type.Optional(Type.Integer({ description: 'Alike for the steps of one visit to an element.' })),
      at: Type.Optional(Time),
      taskId: Type.Optional(Id),
      incidentId: Type.Optional(Id),
      commandId: Type.Optional(Id),
      assignee: Type.Optional(Type.String()),
      code: Type.Optional(Type.String()),
      startedAt: Type.Optional(Time),
      workedMs: Type.Optional(Type.Integer({ description: 'How long the attempt that this step ends was at work.' })),
      workedBy: Type.Optional(Type.String()),
      fromVersion: Type.Optional(Type.Integer({ description: 'Of a migration.' })),
      toVersion: Type.Optional(Type.Integer({ description: 'Of a migration.' })),
      mapping: Type.Optional(Type.Record(Type.String(), Type.String(), { description: 'Of a migration.' })),
      decisionId: Type.Optional(Type.String()),
      decisionVersion: Type.Optional(Type.Integer()),
      matchedRules: Type.Optional(Type.Array(Type.Integer(), { description: 'Of a table, counted from 1.' })),
    }),
  ),
});
export type HistoryEntry = Static<typeof HistoryEntry>;
