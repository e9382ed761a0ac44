import { Grid, Stack, Text } from '@mantine/core';
import type { Case, IncidentWithResult, Task, TaskWithData } from 'caseline/client';
import type { ReactNode } from 'react';
import { CaseDiagram } from '../cases/case-diagram.js';
import { Dossier } from '../cases/dossier.js';
import { useAll, useCaseTypes } from '../data/reads.js';
import { Answer } from '../parts/answer.js';
import { Data, Facts, Verbatim } from '../parts/facts.js';
import { Panel } from '../parts/panel.js';
import { Rows } from '../parts/rows.js';
import { dateOf, spanOf } from '../parts/time.js';

type Fault = NonNullable<Task['lastFailure']>;

interface Props {
  fault: Fault;
  found: Case;
  task?: TaskWithData;
  incident?: IncidentWithResult;
  /** The repairs. */
  children: ReactNode;
}

/** All that there is to know of a failure, with the repairs beside it. */
export function FailureView({ fault, found, task, incident, children }: Props) {
  const mayRepair = useCaseTypes().may('repair', found.type);
  return (
    <Grid>
      <Grid.Col span={{ base: 12, md: 8 }} display="grid">
        <Panel title="Error">
          <Text fw={600} className="prose">
            {fault.message}
          </Text>
          <Facts
            of={[
              ['Code', fault.code],
              ['Element', fault.elementId],
              ['Task type', task?.taskType],
              ['Raised', incident && dateOf(incident.createdAt)],
            ]}
          />
          {fault.stack && <Verbatim>{fault.stack}</Verbatim>}
        </Panel>
      </Grid.Col>
      <Grid.Col span={{ base: 12, md: 4 }} display="grid">
        <Panel title="Repairs">
          <Text size="sm" className="prose">
            {fault.fix}
          </Text>
          {mayRepair ? (
            <Stack gap="xs">{children}</Stack>
          ) : (
            <Text size="sm" c="dimmed">
              It takes an operator.
            </Text>
          )}
        </Panel>
      </Grid.Col>
      <Grid.Col span={{ base: 12, md: 6 }} display="grid">
        <Panel title="Data">
          <Dossier found={{ ...found, dossier: task?.dossier ?? found.dossier }} />
          {incident?.result && (
            <>
              <Text size="sm" fw={600}>
                The result that was kept
              </Text>
              <Data value={incident.result} />
            </>
          )}
        </Panel>
      </Grid.Col>
      <Grid.Col span={{ base: 12, md: 6 }} display="grid">
        <Panel title="Attempts">
          <Attempts caseId={found.id} taskId={task?.id} elementId={fault.elementId} />
        </Panel>
      </Grid.Col>
      <Grid.Col>
        <Panel title="Diagram">
          <CaseDiagram found={found} />
        </Panel>
      </Grid.Col>
    </Grid>
  );
}

const outcomes: Record<string, string> = {
  TaskFailed: 'Failed',
  TaskReopened: 'Opened again',
  TaskCompleted: 'Succeeded',
  ResultSupplied: 'Result supplied',
  IncidentRaised: 'Became an incident',
  IncidentResolved: 'Incident resolved',
};

function Attempts({ caseId, taskId, elementId }: { caseId: string; taskId?: string; elementId?: string }) {
  return (
    <Answer to={useAll('getHistory', { id: caseId, limit: 1000 })}>
      {(entries) => (
        <Rows
          items={entries
            .flatMap(({ at, steps }) => steps.map((step) => ({ at, ...step })))
            .filter((step) => step.type in outcomes && (taskId ? step.taskId === taskId : step.elementId === elementId))
            .slice(-50)}
          keyOf={(_, index) => `${index}`}
          empty="No attempt is on record."
          columns={[
            {
              title: 'Outcome',
              cell: ({ type, workedMs }) =>
                `${outcomes[type]}${workedMs === undefined ? '' : ` after ${spanOf(workedMs)}`}`,
            },
            { title: 'By', kind: 'wide', cell: ({ workedBy, actor }) => workedBy ?? actor },
            { title: 'When', cell: ({ at }) => dateOf(at) },
          ]}
        />
      )}
    </Answer>
  );
}
