import { Grid } from '@mantine/core';
import type { Case, Widget } from 'caseline/client';
import type { ComponentType } from 'react';
import { CaseDiagram } from '../cases/case-diagram.js';
import { Comments } from '../cases/comments.js';
import { Decisions } from '../cases/decisions.js';
import { Dossier, EditDossier } from '../cases/dossier.js';
import { Plan } from '../cases/plan.js';
import { Timeline, Trace } from '../cases/record.js';
import { Summary } from '../cases/summary.js';
import { AddTask, Tasks } from '../cases/tasks.js';
import { IncidentCauses } from '../maintenance/incidents.js';
import { CaseMaintenance } from '../maintenance/maintenance-page.js';
import { Panel } from '../parts/panel.js';
import { Chart, Count, List, SeeAll } from './list-widgets.js';

type OfCase = ComponentType<{ found: Case }>;

const parts: Record<Extract<Widget, { kind: 'part' }>['part'], { title: string; Body: OfCase; Actions?: OfCase }> = {
  summary: { title: 'Summary', Body: Summary },
  tasks: { title: 'Open tasks', Body: Tasks, Actions: AddTask },
  plan: { title: 'Phases and milestones', Body: Plan },
  dossier: { title: 'Dossier', Body: Dossier, Actions: EditDossier },
  diagram: { title: 'Diagram', Body: CaseDiagram },
  timeline: { title: 'Timeline', Body: Timeline },
  trace: { title: 'Changes to the dossier', Body: Trace },
  decisions: { title: 'Decisions', Body: Decisions },
  comments: { title: 'Comments', Body: Comments },
  problems: { title: 'Maintenance', Body: CaseMaintenance },
};

/** `found` is the case whose page they are on. Each widget makes its own request, in a panel of its own. */
export function Widgets({ widgets, found }: { widgets: Widget[]; found?: Case }) {
  return (
    <Grid>
      {widgets.map((widget, index) => {
        const width = widget.width ?? (widget.kind === 'count' ? 4 : 6);
        return (
          <Grid.Col
            // biome-ignore lint/suspicious/noArrayIndexKey: a dashboard never changes its order.
            key={index}
            span={{ base: widget.kind === 'count' ? Math.max(width, 4) : 12, md: width }}
            display="grid"
          >
            <One widget={widget} found={found} />
          </Grid.Col>
        );
      })}
    </Grid>
  );
}

function One({ widget, found }: { widget: Widget; found?: Case }) {
  switch (widget.kind) {
    case 'part': {
      const { title, Body, Actions } = parts[widget.part];
      return (
        found && (
          <Panel title={widget.title ?? title} actions={Actions && <Actions found={found} />}>
            <Body found={found} />
          </Panel>
        )
      );
    }
    case 'incidents':
      return (
        <Panel title={widget.title ?? 'Incidents'}>
          <IncidentCauses caseId={found?.id} isBrief />
        </Panel>
      );
    case 'count':
      return (
        <Panel>
          <Count widget={widget} />
        </Panel>
      );
    case 'chart':
      return (
        <Panel title={widget.title ?? `By ${widget.by}`}>
          <Chart widget={widget} />
        </Panel>
      );
    case 'list':
      return (
        <Panel title={widget.title ?? (widget.of === 'cases' ? 'Cases' : 'Tasks')} actions={<SeeAll widget={widget} />}>
          <List widget={widget} />
        </Panel>
      );
  }
}
