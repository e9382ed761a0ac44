import Type, { type Static } from 'typebox';
import { CaseStatus } from './cases.js';
import { Id, Time, titled } from './common.js';

const Obstacle = titled('Obstacle', {
  code: Type.String(),
  elementId: Type.Union([Type.String(), Type.Null()]),
  message: Type.String(),
  fix: Type.String(),
});

export const Forecast = titled('Forecast', {
  obstacles: Type.Array(Obstacle, { description: 'If there is any, the change would be refused.' }),
  status: CaseStatus,
  version: Type.Integer(),
  waits: Type.Array(
    Type.Object({
      kind: Type.Enum(['task', 'timer', 'message', 'signal', 'join', 'incident']),
      elementId: Type.String(),
      change: Type.Enum(['kept', 'begun', 'ended']),
      dueAt: Type.Optional(Time),
    }),
    { description: 'What the case would wait for, and what it no longer would. Empty if there is an obstacle.' },
  ),
});
export type Forecast = Static<typeof Forecast>;

export const BatchForecast = titled('BatchForecast', {
  count: Type.Integer({ description: 'How many items the batch would have.' }),
  tried: Type.Optional(Type.Integer({ description: 'For a migration: how many of the cases were tried.' })),
  migratable: Type.Optional(Type.Integer({ description: 'How many of those met no obstacle.' })),
  obstacles: Type.Optional(
    Type.Array(
      Type.Object({
        ...Obstacle.properties,
        cases: Type.Integer({ description: 'How many cases met one with this code at this element.' }),
        caseId: Id,
      }),
      { description: 'The most frequent first, each with one of its cases.' },
    ),
  ),
});
export type BatchForecast = Static<typeof BatchForecast>;
