import { Group } from '@mantine/core';
import type { Case, Widget } from 'caseline/client';
import { useParams } from 'react-router';
import { Widgets } from '../dashboards/widgets.js';
import { once, useCaseTypes, useRead } from '../data/reads.js';
import { Answer, Loading } from '../parts/answer.js';
import { Sections, titleOf } from '../parts/links.js';
import { Status } from '../parts/tag.js';
import { Page } from '../shell/page.js';
import { CaseNotices } from './notices.js';
import { CaseRepairs } from './repairs.js';

type Part = Extract<Widget, { kind: 'part' }>;

const part = (name: Part['part'], width = 12): Part => ({ kind: 'part', part: name, width });

const overviews = {
  forStaff: [part('tasks', 4), part('diagram', 8), part('summary', 4), part('plan', 4), part('dossier', 4)],
  forOthers: [part('tasks', 7), part('summary', 5), part('plan', 7), part('dossier', 5)],
};

/** Each is a dashboard, and a project can put its own in the place of the first. */
const sections = [
  { path: 'diagram', label: 'Diagram', widgets: [part('diagram')], isForStaff: true },
  { path: 'timeline', label: 'Timeline', widgets: [part('timeline')] },
  { path: 'comments', label: 'Comments', widgets: [part('comments')] },
  { path: 'trace', label: 'Trace', widgets: [part('trace')], isForStaff: true },
  { path: 'decisions', label: 'Decisions', widgets: [part('decisions')], isForStaff: true },
  { path: 'maintenance', label: 'Maintenance', widgets: [part('problems')], isForStaff: true },
];

export function CasePage() {
  const { id = '', section = '' } = useParams();
  const types = useCaseTypes();
  const query = useRead('getCase', { id });
  const found = query.data;
  return (
    <Page
      title={found ? titleOf(found) : 'Case'}
      subtitle={
        found && (
          <Group gap="xs" mt={2}>
            <Status of={found.status} />
            {types.nameOf(found.type)}
          </Group>
        )
      }
      actions={found && <CaseRepairs found={found} />}
      live={{ caseId: id }}
    >
      <Answer to={query}>{(found) => <Body found={found} section={section} />}</Answer>
    </Page>
  );
}

function Body({ found, section }: { found: Case; section: string }) {
  const types = useCaseTypes();
  const isStaff = types.may('inspect', found.type);
  const dashboards = useRead('listDashboards', {}, once);
  const own = dashboards.data?.items.filter(({ caseType }) => caseType === found.type) ?? [];
  const usual = { title: 'Overview', widgets: isStaff ? overviews.forStaff : overviews.forOthers };
  const offered = [
    ...(own.length > 0 ? own : [usual]).map(({ title, widgets }, index) => ({
      path: index > 0 ? `view-${index}` : '',
      label: title,
      widgets,
    })),
    ...sections.filter(({ isForStaff }) => isStaff || !isForStaff),
  ];
  const shown = offered.find(({ path }) => path === section) ?? offered[0];
  return (
    <>
      <CaseNotices found={found} />
      <Sections
        label="Parts of the case"
        of={offered.map((each) => ({
          path: `/cases/${found.id}/${each.path}`,
          label: each.label,
          isHere: each === shown,
        }))}
      />
      {dashboards.isPending || types.query.isPending ? (
        <Loading />
      ) : (
        <Widgets key={shown?.path} widgets={shown?.widgets ?? []} found={found} />
      )}
    </>
  );
}
