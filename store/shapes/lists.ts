import Type, { type Static } from 'typebox';
import { CaseSummary } from './cases.js';
import { Nullable, titled } from './common.js';
import { TaskView } from './tasks.js';

// What readers of the lists get. A document is stored as it is sent, so its times are text.

const Time = Type.String({ format: 'date-time' });

export const ListedCase = titled('ListedCase', {
  ...Type.Pick(CaseSummary, ['id', 'type', 'version', 'status', 'businessKey', 'metadata']).properties,
  archived: Type.Boolean(),
  createdAt: Time,
  updatedAt: Time,
});
export type ListedCase = Static<typeof ListedCase>;

export const ListedTaskStatus = Type.Enum(['open', 'started']);

const TaskDocument = Type.Object({
  ...Type.Pick(TaskView, ['id', 'caseId', 'elementId', 'name', 'assignee', 'owner']).properties,
  ...Type.Pick(TaskView, ['candidateUsers', 'candidateGroups', 'priority']).properties,
  status: ListedTaskStatus,
  holder: Nullable(Type.String({ description: 'Who has started it.' })),
  dueAt: Nullable(Time),
  followUpAt: Nullable(Time),
  createdAt: Time,
});
export type TaskDocument = Static<typeof TaskDocument>;

export const ListedTask = titled('ListedTask', { ...TaskDocument.properties, case: ListedCase });
export type ListedTask = Static<typeof ListedTask>;

export const Counts = Type.Object({
  total: Type.Integer(),
  groups: Type.Array(Type.Object({ value: Nullable(Type.String()), count: Type.Integer() }), {
    description: 'The largest first. Empty without `by`.',
  }),
  groupsLeftOut: Type.Integer({ description: 'How many groups lie beyond the limit.' }),
});
export type Counts = Static<typeof Counts>;

export const RebuildView = titled('Rebuild', {
  id: Type.String({ format: 'uuid' }),
  status: Type.Enum(['waiting', 'running', 'completed']),
  requestedBy: Type.String(),
  requestedAt: Type.Unsafe<Date>(Time),
  endedAt: Nullable(Type.Unsafe<Date>(Time)),
  checked: Type.Integer({ description: 'Cases that were compared with the lists.' }),
  written: Type.Integer({ description: 'Those that were missing, behind or wrong there.' }),
  removed: Type.Integer({ description: 'Documents that had no case.' }),
  failed: Type.Integer({ description: 'Cases that could not be written. The log names them.' }),
});
export type RebuildView = Static<typeof RebuildView>;
