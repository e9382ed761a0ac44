import type { Dashboard, Me, Widget } from 'caseline/client';
import { useParams } from 'react-router';
import { StartButton } from '../cases/start-page.js';
import { once, useRead } from '../data/reads.js';
import { Answer, Empty } from '../parts/answer.js';
import { Sections } from '../parts/links.js';
import { useMe } from '../session/session.js';
import { Page } from '../shell/page.js';
import { usualViewOf } from '../work/views.js';
import { Widgets } from './widgets.js';

export function DashboardPage() {
  const me = useMe();
  const { id } = useParams();
  const query = useRead('listDashboards', {}, once);
  const own = query.data?.items.filter(({ caseType }) => !caseType) ?? [];
  const offered = own.length > 0 ? own : [usualDashboardOf(me)];
  const shown = id === undefined ? offered[0] : offered.find((each) => each.id === id);
  return (
    <Page title={(query.data && shown?.title) ?? 'Dashboards'} actions={<StartButton />} live="lists">
      {offered.length > 1 && (
        <Sections
          label="Dashboards"
          of={offered.map((each) => ({ path: `/dashboards/${each.id}`, label: each.title, isHere: each === shown }))}
        />
      )}
      <Answer to={query}>
        {() => (shown ? <Widgets widgets={shown.widgets} /> : <Empty>You have no such dashboard.</Empty>)}
      </Answer>
    </Page>
  );
}

/** For whoever the project has none for. */
function usualDashboardOf(me: Me): Dashboard {
  const mine = usualViewOf(me) === 'mine' ? { mine: true } : undefined;
  const isStaff = me.rights.includes('inspect');
  const forStaff: Widget[] = [
    { kind: 'chart', title: 'Open tasks by name', of: 'tasks', by: 'name' },
    { kind: 'incidents' },
  ];
  return {
    id: 'overview',
    title: 'Overview',
    widgets: [
      { kind: 'count', title: mine ? 'Tasks for me' : 'Open tasks', of: 'tasks', filter: mine },
      { kind: 'count', title: 'Overdue tasks', of: 'tasks', filter: { ...mine, overdue: true } },
      { kind: 'count', title: 'Active cases', of: 'cases', filter: { status: 'active' } },
      { kind: 'list', title: 'Next tasks', of: 'tasks', filter: { ...mine, sort: 'dueAt' } },
      { kind: 'list', title: 'Latest cases', of: 'cases', filter: { sort: '-updatedAt' } },
      ...(isStaff ? forStaff : []),
    ],
  };
}
