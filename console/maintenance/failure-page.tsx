import { Grid, Stack, Text } from '@mantine/core';
import type { Case, IncidentWithResult, Task, TaskWithData } from 'caseline/client';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { CaseDiagram } from '../cases/case-diagram.js';
import { Dossier, EditDossier, editBetween } from '../cases/dossier.js';
import { CancelCase } from '../cases/repairs.js';
import { api } from '../data/api.js';
import { parseFields } from '../data/json.js';
import { useAll, useCaseTypes, useRead } from '../data/reads.js';
import { Action, applied, DialogAction, JsonField } from '../parts/actions.js';
import { Answer, Notice } from '../parts/answer.js';
import { Data, Facts, Verbatim } from '../parts/facts.js';
import { nameOf, To, titleOf } from '../parts/links.js';
import { Panel } from '../parts/panel.js';
import { Rows } from '../parts/rows.js';
import { dateOf, spanOf, When } from '../parts/time.js';
import { Page } from '../shell/page.js';
import { DiscardCommand } from './holdups.js';
import { RetryNow, SupplyResult } from './tasks.js';

type Fault = NonNullable<Task['lastFailure']>;

function useCase(id: string | undefined) {
  const query = useRead('getCase', { id: id ?? '' }, { enabled: !!id });
  const subtitle = query.data && <To path={`/cases/${id}`}>{titleOf(query.data)}</To>;
  return { query, page: { subtitle, live: id ? { caseId: id } : undefined } };
}

export function IncidentPage() {
  const { id = '' } = useParams();
  const query = useRead('getIncident', { id });
  const { caseId, taskId, elementId } = query.data ?? {};
  const { query: ofCase, page } = useCase(caseId);
  const task = useRead('getTask', { id: taskId ?? '' }, { enabled: !!taskId }).data;
  const place = task?.elementId === elementId && task ? nameOf(task) : elementId;
  return (
    <Page title={place ? `Incident at ${place}` : 'Incident'} {...page}>
      <Answer to={query}>
        {(incident) => (
          <Answer to={ofCase}>
            {(found) => (
              <>
                {incident.resolvedAt && <Resolved incident={incident} found={found} />}
                <FailureView
                  fault={{ ...incident, elementId: incident.elementId ?? undefined }}
                  found={found}
                  task={task}
                  incident={incident}
                >
                  {!incident.resolvedAt && <Repairs incident={incident} found={found} task={task} />}
                </FailureView>
              </>
            )}
          </Answer>
        )}
      </Answer>
    </Page>
  );
}

export function FailingTaskPage() {
  const { id = '' } = useParams();
  const query = useRead('getTask', { id });
  const { query: ofCase, page } = useCase(query.data?.caseId);
  return (
    <Page title={query.data ? `Retries of ${nameOf(query.data)}` : 'Retries'} {...page}>
      <Answer to={query}>
        {(task) => (
          <Answer to={ofCase}>
            {(found) => (
              <>
                <Notice tone={task.retryAt ? 'warn' : 'plain'}>
                  {task.retryAt ? (
                    <>
                      The next attempt is <When at={task.retryAt} />.
                    </>
                  ) : (
                    `The task is ${task.status}.`
                  )}
                </Notice>
                {task.lastFailure && (
                  <FailureView fault={{ elementId: task.elementId, ...task.lastFailure }} found={found} task={task}>
                    {!task.endedAt && (
                      <>
                        <RetryNow id={id} isMain />
                        <EditDossier found={found} />
                        <SupplyResult id={id} />
                        <CancelCase id={found.id} />
                      </>
                    )}
                  </FailureView>
                )}
              </>
            )}
          </Answer>
        )}
      </Answer>
    </Page>
  );
}

function Resolved({ incident, found }: { incident: IncidentWithResult; found: Case }) {
  const successor = found.incidents.find(({ elementId }) => elementId === incident.elementId);
  if (successor) {
    return (
      <Notice tone="bad" action={<To path={`/maintenance/incidents/${successor.id}`}>Open the new incident</To>}>
        It was retried, and has failed again: {successor.message}
      </Notice>
    );
  }
  return (
    <Notice tone="good">
      {incident.resolvedBy} resolved this incident <When at={incident.resolvedAt as string} />.
    </Notice>
  );
}

function Repairs({
  incident: { id, commandId, result, code },
  found,
  task,
}: {
  incident: IncidentWithResult;
  found: Case;
  task?: Task;
}) {
  const data = result ?? found.dossier;
  const correct = async ({ json = '' }: Record<string, string>) =>
    api.retryIncident({ id, ...editBetween(data, parseFields(json)) }, applied);
  return (
    <>
      <Action label="Retry" isMain run={() => api.retryIncident({ id }, applied)} />
      <EditDossier found={found} />
      {(commandId || code === 'DOSSIER_INVALID') && (
        <DialogAction label="Retry with corrected data" run={correct}>
          <JsonField
            label={result ? 'The result that was kept' : 'Data'}
            initial={data}
            description="The fields that you change get these values, whatever the failed steps write."
          />
        </DialogAction>
      )}
      {task?.kind === 'automatic' && !task.endedAt && <SupplyResult id={task.id} />}
      {commandId && <DiscardCommand caseId={found.id} commandId={commandId} />}
      {found.status === 'active' && <CancelCase id={found.id} />}
    </>
  );
}

interface Props {
  fault: Fault;
  found: Case;
  task?: TaskWithData;
  incident?: IncidentWithResult;
  /** The repairs. */
  children: ReactNode;
}

/** All that there is to know of a failure, with the repairs beside it. */
function FailureView({ fault, found, task, incident, children }: Props) {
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
