import Type, { type TSchema } from 'typebox';
import { DashboardShape, widgets } from '../../api/dashboards.js';
import {
  caseFilter,
  caseGrouping,
  caseOrder,
  Query,
  taskFilter,
  taskGrouping,
  taskOrder,
} from '../../api/routes/list-queries.js';
import type { Widget } from '../../sdk/client/index.js';
import type { DashboardConfig } from '../../sdk/dashboard.types.js';

type Check = (shape: TSchema, place: string, value: unknown) => void;

const lists = {
  cases: { filter: caseFilter, order: caseOrder, grouping: caseGrouping },
  tasks: { filter: taskFilter, order: taskOrder, grouping: taskGrouping },
};

/** A misspelt filter is found when the project is loaded, and not by whoever opens the page. */
export function checkDashboard(place: string, dashboard: DashboardConfig, check: Check): void {
  check(DashboardShape, place, dashboard);
  const Part = Type.Refine(
    widgets.part,
    () => dashboard.caseType !== undefined,
    () => 'shows part of a case, so its dashboard needs a "caseType"',
  );
  for (const [index, widget] of dashboard.widgets.entries()) {
    const at = `${place}.widgets.${index}`;
    check({ ...widgets, part: Part }[widget.kind], at, widget);
    if ('of' in widget) checkQuery(at, widget, check);
  }
}

function checkQuery(place: string, widget: Extract<Widget, { of: string }>, check: Check): void {
  const { filter, order, grouping } = lists[widget.of];
  const paging = widget.kind === 'list' && { sort: Type.Optional(order.sort), limit: Type.Optional(order.limit) };
  const fields: Record<string, TSchema> = { ...filter, ...paging };
  // As in a query, one value may stand for a list of one.
  const given = Object.entries(widget.filter ?? {}).map(([name, value]) => [
    name,
    Type.IsArray(fields[name]) ? [value].flat() : name.includes('.') ? [value].flat().map(String) : value,
  ]);
  check(Query(fields), `${place}.filter`, Object.fromEntries(given));
  if (widget.kind === 'chart') check(grouping.by, `${place}.by`, widget.by);
}
