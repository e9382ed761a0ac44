import Type, { type Static } from 'typebox';
import { Nullable, titled } from './common.js';

const Condition = Type.Object({
  kind: Type.Enum([
    'precondition',
    'entryCondition',
    'exitCondition',
    'completionCondition',
    'milestone',
    'activeElementsCollection',
  ]),
  source: Type.String({ description: 'As the model writes it.' }),
  missing: Type.Optional(
    Type.Array(Type.String(), { description: 'The variables that it asked for, and that are not set.' }),
  ),
  failure: Type.Optional(Type.String({ description: 'Why it cannot be evaluated.' })),
});

const entryFields = {
  elementId: Type.String(),
  name: Nullable(Type.String()),
  processId: Type.String(),
  phase: Nullable(Type.String({ description: 'The nearest phase around it.' })),
  phaseVisit: Nullable(Type.Integer({ description: "That phase's visit, while it is open." })),
  unmet: Type.Array(
    Type.Union([Condition, Type.Object({ kind: Type.Enum(['flow', 'phase', 'closing', 'ordering', 'repetition']) })]),
    { description: 'Why it has not begun, or does not begin again.' },
  ),
};

const workFields = {
  ...entryFields,
  status: Type.Enum(['waiting', 'available', 'open', 'done', 'skipped']),
  required: Type.Boolean({ description: 'Whether it has yet to be done before its phase can close.' }),
  repeatable: Type.Boolean(),
  timesDone: Type.Integer(),
};

const KeptOpenBy = Type.Union([
  Condition,
  Type.Object({ kind: Type.Literal('nothingDone') }),
  Type.Object({
    kind: Type.Enum(['required', 'open', 'started']),
    elementId: Type.String(),
    name: Nullable(Type.String()),
  }),
]);

export const PlanView = titled('Plan', {
  phases: Type.Array(
    Type.Object({
      ...workFields,
      visit: Nullable(
        Type.Integer({ description: 'While it is open. It tells the instances of a multi-instance apart.' }),
      ),
      keptOpenBy: Type.Array(KeptOpenBy),
    }),
  ),
  tasks: Type.Array(
    Type.Object({
      ...workFields,
      elementType: Type.String(),
      taskIds: Type.Array(Type.String({ format: 'uuid' }), { description: 'Its tasks that have not ended.' }),
    }),
  ),
  milestones: Type.Array(Type.Object({ ...entryFields, status: Type.Enum(['waiting', 'reached', 'skipped']) })),
});
export type PlanView = Static<typeof PlanView>;
