import { NativeSelect, Text } from '@mantine/core';
import type { LockOfCase, ParkedOfCase } from 'caseline/client';
import { api } from '../data/api.js';
import { usePages } from '../data/reads.js';
import { useUrlFilter } from '../data/url-filter.js';
import { applied, DialogAction } from '../parts/actions.js';
import { ElementName } from '../parts/element-name.js';
import { Lines, PagedRows } from '../parts/rows.js';
import { When } from '../parts/time.js';
import { caseColumn, type Scope, useAgo, useRepairs } from './scope.js';

const reasons: Record<ParkedOfCase['reason'], string> = {
  CASE_LOCKED: 'The case is locked.',
  BEHIND_INCIDENT: 'It is behind an incident.',
  BEHIND_COMPENSATION: 'It is behind another compensation.',
  BEHIND_MESSAGE: 'It is behind an earlier message.',
  CASE_PAUSED: 'The case is paused.',
  CASE_TYPE_PAUSED: 'The case type is paused.',
  TASK_TYPE_PAUSED: 'The task type is paused.',
  NOT_AWAITED: 'The case does not wait for it yet.',
};

export function DiscardCommand({ caseId, commandId }: { caseId: string; commandId: string }) {
  return (
    <DialogAction
      label="Discard the command"
      isDrastic
      run={() => api.discardCommand({ id: caseId, commandId }, applied)}
      done="The command is discarded."
    >
      <Text size="sm">It will never be applied. If it is a task's result, that task opens again.</Text>
    </DialogAction>
  );
}

export function ParkedCommands(scope: Scope) {
  return (
    <PagedRows
      pages={usePages('listParkedCommands', scope)}
      keyOf={({ id }) => id}
      empty="No command is parked."
      columns={[
        {
          title: 'Command',
          cell: ({ type, name, actor, reason }) => (
            <Lines below={reasons[reason]}>
              {type}
              {name && ` “${name}”`} by {actor}
            </Lines>
          ),
        },
        caseColumn(scope),
        { title: 'Since', kind: 'wide', cell: ({ since }) => <When at={since} /> },
        useRepairs(({ id, caseId }: ParkedOfCase) => <DiscardCommand caseId={caseId} commandId={id} />),
      ]}
    />
  );
}

const ages = [
  { value: '15', label: 'Held for over 15 minutes' },
  { value: '1', label: 'Held for over a minute' },
  { value: '0', label: 'All locks' },
];

export function Locks(scope: Scope) {
  const { params, change } = useUrlFilter();
  const minutes = scope.caseId ? '0' : (ages.find(({ value }) => value === params.get('minutes'))?.value ?? '15');
  const before = useAgo(Number(minutes) * 60_000);
  const unlock = useRepairs(({ caseId, kind }: LockOfCase) => (
    <DialogAction label="Unlock" run={() => api.unlockCase({ id: caseId }, applied)} done="The case is unlocked.">
      <Text size="sm">
        {kind === 'user'
          ? 'The person loses the task, which opens again with their draft.'
          : 'A task that is running is tried again. One that has failed keeps its incident.'}{' '}
        What was parked then runs.
      </Text>
    </DialogAction>
  ));
  return (
    <>
      {!scope.caseId && (
        <NativeSelect
          aria-label="Age"
          maw={260}
          data={ages}
          value={minutes}
          onChange={({ target }) => change({ minutes: target.value })}
        />
      )}
      <PagedRows
        pages={usePages('listLocks', { ...scope, before: minutes === '0' ? undefined : before })}
        keyOf={({ taskId }) => taskId}
        empty={minutes === '0' ? 'Nothing holds a lock.' : 'No lock has been held for that long.'}
        columns={[
          {
            title: 'Held for',
            cell: ({ caseId, elementId, kind, status, holder }) => (
              <Lines below={kind === 'user' ? `by ${holder}` : `an automatic task: ${status}`}>
                <ElementName caseId={caseId} elementId={elementId} />
              </Lines>
            ),
          },
          caseColumn(scope),
          { title: 'Since', cell: ({ since }) => <When at={since} /> },
          unlock,
        ]}
      />
    </>
  );
}

/** A timer that has only just come due is not late. */
const lateAfterMs = 5000;

export function OverdueTimers(scope: Scope) {
  return (
    <PagedRows
      pages={usePages('listTimers', { ...scope, before: useAgo(lateAfterMs) })}
      keyOf={(_, index) => `${index}`}
      empty="No timer is late."
      columns={[
        { title: 'Timer', cell: ({ caseId, elementId }) => <ElementName caseId={caseId} elementId={elementId} /> },
        caseColumn(scope),
        { title: 'Due', cell: ({ dueAt }) => <When at={dueAt} /> },
      ]}
    />
  );
}
