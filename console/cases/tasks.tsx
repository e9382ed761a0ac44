import { Anchor, Checkbox, Stack, Text, Textarea, TextInput } from '@mantine/core';
import type { Case, Subscription, Task } from 'caseline/client';
import { Link } from 'react-router';
import { api } from '../data/api.js';
import { useCaseTypes } from '../data/reads.js';
import { Action, applied, DialogAction } from '../parts/actions.js';
import { ElementName } from '../parts/element-name.js';
import { nameOf } from '../parts/links.js';
import { Lines, Rows } from '../parts/rows.js';
import { Status } from '../parts/tag.js';
import { When } from '../parts/time.js';
import { counted } from '../parts/words.js';
import { Due, offeredTo } from '../work/task-columns.js';

const mostShown = 50;

export function Tasks({ found: { id, type, status, tasks, subscriptions } }: { found: Case }) {
  const mayWithdraw = useCaseTypes().may('assign', type);
  const shown = tasks
    .toSorted((one, other) => Number(other.kind === 'user') - Number(one.kind === 'user'))
    .slice(0, mostShown);
  const canWithdraw = (task: Task) => mayWithdraw && task.addedBy !== null && task.status === 'open';
  return (
    <Stack gap="xs">
      <Rows
        items={shown}
        keyOf={({ id }) => id}
        empty={status === 'active' ? 'No task is open just now.' : `The case is ${status}.`}
        columns={[
          { title: 'Task', cell: (task) => <TaskCell task={task} /> },
          {
            title: 'Status',
            cell: (task) => (
              <Lines
                below={
                  task.dueAt && (
                    <>
                      due <Due at={task.dueAt} />
                    </>
                  )
                }
              >
                <Status of={task.status} />
              </Lines>
            ),
          },
          shown.some(canWithdraw) && {
            title: 'Actions',
            kind: 'actions',
            cell: (task) =>
              canWithdraw(task) && <Action label="Withdraw" run={() => api.withdrawTask({ id: task.id }, applied)} />,
          },
        ]}
      />
      {tasks.length > mostShown && (
        <Text size="sm" c="dimmed">
          And {counted(tasks.length - mostShown, 'more task')}.
        </Text>
      )}
      {subscriptions.slice(0, mostShown).map((each, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the instances of a multi-instance wait alike.
        <Text key={index} size="sm" c="dimmed" className="prose">
          <Awaited caseId={id} subscription={each} />
        </Text>
      ))}
    </Stack>
  );
}

function TaskCell({ task }: { task: Task }) {
  if (task.kind === 'automatic') return <Lines below={`Automatic: ${task.taskType}`}>{nameOf(task)}</Lines>;
  return (
    <Lines below={task.holder ? `${task.holder} is working on it` : `For ${offeredTo(task)}`}>
      <Anchor component={Link} to={`/work/${task.id}`} state={{ fromCase: true }}>
        {nameOf(task)}
      </Anchor>
    </Lines>
  );
}

function Awaited({ caseId, subscription }: { caseId: string; subscription: Subscription }) {
  if (subscription.kind === 'timer')
    return (
      <>
        The timer “<ElementName caseId={caseId} elementId={subscription.elementId} />” is due{' '}
        <When at={subscription.dueAt} />.
      </>
    );
  return (
    <>
      Listens for the {subscription.kind} “{subscription.name}”.
    </>
  );
}

export function AddTask({ found: { id, type, status } }: { found: Case }) {
  if (!useCaseTypes().may('assign', type) || status !== 'active') return null;
  const add = ({ name = '', description, assignee, required }: Record<string, string>) =>
    api.addTask({
      id,
      name,
      description: description || undefined,
      assignee: assignee?.trim() || undefined,
      required: !!required,
    });
  return (
    <DialogAction label="Add a task" run={add} done="The task is added.">
      <TextInput name="name" label="What is to be done" required maxLength={255} data-autofocus />
      <Textarea name="description" label="Description" maxLength={4000} autosize minRows={2} />
      <TextInput name="assignee" label="For" description="Leave it empty for anyone who works on such cases." />
      <Checkbox name="required" label="The case cannot end without it" />
    </DialogAction>
  );
}
