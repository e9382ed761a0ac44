import type { Case, IncidentWithResult, Task } from 'caseline/client';
import { useParams } from 'react-router';
import { EditDossier, editBetween } from '../cases/dossier.js';
import { CancelCase } from '../cases/repairs.js';
import { api } from '../data/api.js';
import { parseFields } from '../data/json.js';
import { useRead } from '../data/reads.js';
import { Action, applied, DialogAction, JsonField } from '../parts/actions.js';
import { Answer, Notice } from '../parts/answer.js';
import { useElementName } from '../parts/element-name.js';
import { nameOf, To, titleOf } from '../parts/links.js';
import { When } from '../parts/time.js';
import { Page } from '../shell/page.js';
import { FailureView } from './failure-view.js';
import { DiscardCommand } from './holdups.js';
import { RetryNow, SupplyResult } from './tasks.js';

function useCase(id: string | undefined) {
  const query = useRead('getCase', { id: id ?? '' }, { enabled: !!id });
  const subtitle = query.data && <To path={`/cases/${id}`}>{titleOf(query.data)}</To>;
  return { query, page: { subtitle, live: id ? { caseId: id } : undefined } };
}

export function IncidentPage() {
  const { id = '' } = useParams();
  const query = useRead('getIncident', { id });
  const { caseId, taskId, elementId = null } = query.data ?? {};
  const { query: ofCase, page } = useCase(caseId);
  const task = useRead('getTask', { id: taskId ?? '' }, { enabled: !!taskId }).data;
  const place = useElementName({ caseId, elementId });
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
