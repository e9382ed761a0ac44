import type { Task } from 'caseline/client';
import { api } from '../data/api.js';
import { parseFields } from '../data/json.js';
import { often, usePages } from '../data/reads.js';
import { Action, applied, DialogAction, JsonField } from '../parts/actions.js';
import { nameOf, To } from '../parts/links.js';
import { Lines, PagedRows } from '../parts/rows.js';
import { When } from '../parts/time.js';
import { caseColumn, type Scope, useRepairs } from './scope.js';

export const RetryNow = ({ id, isMain }: { id: string; isMain?: boolean }) => (
  <Action
    label="Retry now"
    isMain={isMain}
    run={() => api.reopenTask({ id }, applied)}
    done="The task was tried again."
  />
);

export function SupplyResult({ id }: { id: string }) {
  return (
    <DialogAction
      label="Supply the result"
      run={async ({ json = '' }) => api.supplyResult({ id, dossier: parseFields(json) }, applied)}
      done="The task has its result."
    >
      <JsonField
        label="Result"
        description="The fields that its handler would have returned. The handler is not called."
      />
    </DialogAction>
  );
}

export function Retries(scope: Scope) {
  return (
    <PagedRows
      pages={usePages('listTasks', { ...scope, status: 'retrying' })}
      keyOf={({ id }) => id}
      empty="No task is waiting for a retry."
      columns={[
        {
          title: 'Task',
          cell: (task) => (
            <Lines below={task.lastFailure?.message}>
              <To path={`/maintenance/retries/${task.id}`}>{nameOf(task)}</To>
            </Lines>
          ),
        },
        caseColumn(scope),
        { title: 'Attempts', kind: 'wide', cell: ({ attempt }) => attempt },
        { title: 'Next', cell: ({ retryAt }) => retryAt && <When at={retryAt} /> },
        useRepairs(({ id }: Task) => <RetryNow id={id} />),
      ]}
    />
  );
}

export function Unserved(scope: Scope) {
  return (
    <PagedRows
      pages={usePages('listTasks', { ...scope, status: 'unserved' }, often)}
      keyOf={({ id }) => id}
      empty="Every task has found a handler."
      columns={[
        {
          title: 'Task type',
          cell: (task) => (
            <Lines below={`${nameOf(task)}, in the pool ${task.pool ?? 'backend'}`}>{task.taskType}</Lines>
          ),
        },
        caseColumn(scope),
        { title: 'Since', kind: 'wide', cell: ({ createdAt }) => <When at={createdAt} /> },
        useRepairs(({ id }: Task) => <SupplyResult id={id} />),
      ]}
    />
  );
}
