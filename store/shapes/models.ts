import Type, { type Static } from 'typebox';
import { Awaited, CaseStatus } from './cases.js';
import { Dossier, Nullable, Time, titled } from './common.js';
import { FindingView } from './deployments.js';

// What readers get of models: their files and forms, and how cases pass through them.

export const FileView = titled('ModelFile', { name: Type.String(), text: Type.String() });
export type FileView = Static<typeof FileView>;

export const FilesView = titled('ModelFiles', {
  type: Type.String(),
  version: Type.Integer(),
  files: Type.Array(FileView, { description: 'The BPMN file, and then its resources by their paths from it.' }),
});
export type FilesView = Static<typeof FilesView>;

export const FormView = titled('Form', {
  source: Type.Enum(['file', 'model', 'fields', 'schema', 'none']),
  form: Type.Union([Dossier, Type.Null()], { description: 'For form-js.' }),
  instructions: Nullable(Type.String({ description: "The element's documentation." })),
  hasSchema: Type.Boolean({ description: "The dossier's schema judges the data too, and may not admit a blank." }),
});
export type FormView = Static<typeof FormView>;

const process = { type: Type.String(), version: Type.Integer() };

export const WalkView = titled('Walk', {
  ...process,
  elements: Type.Array(
    Type.Object({
      elementId: Type.String(),
      completed: Type.Integer(),
      cancelled: Type.Integer(),
      active: Type.Integer(),
      called: Type.Optional(
        Type.Integer({ description: 'For a call activity: the index of the process that it called.' }),
      ),
    }),
  ),
  flows: Type.Array(Type.String(), { description: 'The sequence flows that were taken.' }),
  stuck: Type.Array(Type.String(), { description: 'The elements with an open incident.' }),
});
export type WalkView = Static<typeof WalkView>;

export const PathView = titled('Path', {
  processes: Type.Array(WalkView, { description: "The case's own, and then those that it has called." }),
});
export type PathView = Static<typeof PathView>;

export const StatisticsView = titled('Statistics', {
  ...process,
  activeCases: Type.Integer({ description: 'How many `active` and `incidents` are counted in: the newest 10,000.' }),
  timedCases: Type.Integer({ description: 'How many the visits and times are taken from: the newest 500.' }),
  elements: Type.Array(
    Type.Object({
      elementId: Type.String(),
      name: Nullable(Type.String()),
      isScope: Type.Boolean({ description: 'Its time includes that of the elements in it.' }),
      active: Type.Integer(),
      incidents: Type.Integer(),
      visits: Type.Integer(),
      meanMs: Type.Number({ description: 'A visit that is under way counts with its time so far.' }),
      longestMs: Type.Number(),
    }),
  ),
});
export type StatisticsView = Static<typeof StatisticsView>;

export const CheckView = titled('Check', {
  errors: Type.Array(FindingView, { description: 'With any, a deployment would be refused.' }),
  warnings: Type.Array(FindingView),
  files: Type.Optional(Type.Array(FileView, { description: 'With `withText`: each file that could be decoded.' })),
});
export type CheckView = Static<typeof CheckView>;

export const SimulationView = titled('Simulation', {
  now: Time,
  status: CaseStatus,
  dossier: Dossier,
  tasks: Type.Array(
    Type.Object({
      elementId: Type.String(),
      name: Nullable(Type.String()),
      taskType: Nullable(Type.String({ description: 'Null for a user task.' })),
      dossier: Dossier,
      form: Nullable(FormView),
    }),
  ),
  subscriptions: Type.Array(Awaited),
  incidents: Type.Array(Type.Omit(FindingView, ['file'])),
  log: Type.Array(Type.String()),
  walk: WalkView,
});
export type SimulationView = Static<typeof SimulationView>;

export const ProjectView = titled('Project', {
  taskTypes: Type.Array(Type.String(), { description: 'Those with a handler or an outbound binding.' }),
  pools: Type.Array(Type.String()),
  functions: Type.Array(Type.String()),
});
export type ProjectView = Static<typeof ProjectView>;
