import Type, { type Static, type TProperties } from 'typebox';
import { isAmong } from '../store/rights/access.js';
import { type Caller, isAdmin, Role } from '../store/rights/callers.js';
import { Exactly, Name } from './field-shapes.js';

const caseParts = [
  'summary',
  'tasks',
  'plan',
  'dossier',
  'diagram',
  'timeline',
  'trace',
  'decisions',
  'comments',
  'problems',
] as const;

const Filter = Type.Optional(
  Type.Record(Type.String(), Type.Union([Type.String(), Type.Number(), Type.Boolean(), Type.Array(Type.String())]), {
    description: 'The query of that list, such as `{mine: true, sort: "dueAt"}`.',
  }),
);
const List = Type.Enum(['cases', 'tasks']);

const widget = <const Kind extends string, Fields extends TProperties>(kind: Kind, fields: Fields) =>
  Exactly({
    kind: Type.Literal(kind),
    title: Type.Optional(Name),
    width: Type.Optional(Type.Integer({ minimum: 1, maximum: 12, description: 'In twelfths of a wide screen.' })),
    ...fields,
  });

export const widgets = {
  list: widget('list', { of: List, filter: Filter }),
  count: widget('count', { of: List, filter: Filter }),
  chart: widget('chart', { of: List, filter: Filter, by: Name }),
  incidents: widget('incidents', {}),
  part: widget('part', { part: Type.Enum([...caseParts]) }),
};

const Widget = Type.Union([widgets.list, widgets.count, widgets.chart, widgets.incidents, widgets.part], {
  title: 'Widget',
});

const shown = {
  title: Name,
  caseType: Type.Optional(Type.String({ ...Name, description: "With it, it is the overview on such a case's page." })),
};

/** In a project's config. Each widget is checked by its kind, which gives a clearer message. */
export const DashboardShape = Exactly({
  ...shown,
  roles: Type.Optional(Type.Array(Type.Enum([...Role.enum, 'outsider']))),
  groups: Type.Optional(Type.Array(Name)),
  widgets: Type.Array(Type.Object({ kind: Type.Enum(Object.keys(widgets)) }), { maxItems: 50 }),
});

export const DashboardView = Type.Object(
  { id: Type.String(), ...shown, widgets: Type.Array(Widget) },
  { title: 'Dashboard' },
);
type DashboardView = Static<typeof DashboardView>;

export type Dashboards = Record<string, Omit<DashboardView, 'id'> & { roles?: string[]; groups?: string[] }>;

/** This only chooses what is offered. Each widget asks the API with its viewer's rights. */
export function dashboardsFor(caller: Caller, dashboards: Dashboards): DashboardView[] {
  return Object.entries(dashboards).flatMap(([id, { roles, groups, ...dashboard }]) => {
    const isNamed = isAmong(caller, { roles, groups });
    // An admin can look at every page, but a case's overview takes the place of the usual one.
    const isOffered = (!roles && !groups) || isNamed || (isAdmin(caller) && !dashboard.caseType);
    return isOffered ? { id, ...dashboard } : [];
  });
}
