import { Grid, Stack, Tabs, TextInput } from '@mantine/core';
import type { Case, TaskWithData } from 'caseline/client';
import { useParams } from 'react-router';
import { Comments } from '../cases/comments.js';
import { Dossier } from '../cases/dossier.js';
import { Timeline } from '../cases/record.js';
import { api } from '../data/api.js';
import { useCaseTypes, useRead } from '../data/reads.js';
import { DialogAction } from '../parts/actions.js';
import { Answer } from '../parts/answer.js';
import { Facts } from '../parts/facts.js';
import { nameOf, To, titleOf } from '../parts/links.js';
import { Panel } from '../parts/panel.js';
import { Status } from '../parts/tag.js';
import { Page } from '../shell/page.js';
import { Assign } from './assign.js';
import { Due, offeredTo } from './task-columns.js';
import { TaskForm } from './task-form.js';

export function TaskPage() {
  const { id = '' } = useParams();
  // The form takes its draft only once, so it must not open with one from an earlier visit.
  const task = useRead('getTask', { id }, { isForgotten: true });
  // A migration can give an open task another form, by which its hand-in is then judged.
  const form = useRead('getTaskForm', { id });
  const caseId = task.data?.caseId;
  const found = useRead('getCase', { id: caseId ?? '' }, { enabled: caseId !== undefined });

  return (
    <Page
      title={task.data ? nameOf(task.data) : 'Task'}
      subtitle={found.data && <To path={`/cases/${caseId}`}>{titleOf(found.data)}</To>}
      live={caseId ? { caseId } : undefined}
    >
      <Answer to={task}>
        {(task) => (
          <Grid>
            <Grid.Col span={{ base: 12, md: 7 }}>
              <Panel>
                <Answer to={form}>{(form) => <TaskForm task={task} form={form} found={found.data} />}</Answer>
              </Panel>
            </Grid.Col>
            <Grid.Col span={{ base: 12, md: 5 }}>
              <Answer to={found}>{(found) => <Beside task={task} found={found} />}</Answer>
            </Grid.Col>
          </Grid>
        )}
      </Answer>
    </Page>
  );
}

function Beside({ task, found }: { task: TaskWithData; found: Case }) {
  const mayAssign = useCaseTypes().may('assign', found.type) && task.kind === 'user' && !task.endedAt;
  const { id } = task;
  const actions = mayAssign && (
    <>
      <Assign tasks={[task]} proposed={task.assignee} />
      <DialogAction
        label="Reschedule"
        run={({ due }) => api.rescheduleTask({ id, dueAt: due ? new Date(due).toISOString() : null })}
        done="The task is rescheduled."
      >
        <TextInput
          name="due"
          type="datetime-local"
          label="Due"
          description="Leave it empty for no due date."
          data-autofocus
        />
      </DialogAction>
    </>
  );
  return (
    <Stack>
      <Panel title="Task" actions={actions}>
        <Facts
          of={[
            ['Status', <Status key="status" of={task.status} />],
            ['For', offeredTo(task)],
            ['Due', task.dueAt && <Due at={task.dueAt} />],
            ['Expires', task.expiresAt && <Due at={task.expiresAt} />],
            ['Priority', task.priority],
            ['Added by', task.addedBy],
            ['Description', task.description],
          ]}
        />
      </Panel>
      <Panel>
        <Tabs defaultValue="dossier" keepMounted={false}>
          <Tabs.List mb="sm" aria-label="The case">
            <Tabs.Tab value="dossier">Dossier</Tabs.Tab>
            <Tabs.Tab value="timeline">Timeline</Tabs.Tab>
            <Tabs.Tab value="comments">Comments</Tabs.Tab>
          </Tabs.List>
          <Tabs.Panel value="dossier">
            <Dossier found={{ ...found, dossier: task.dossier }} />
          </Tabs.Panel>
          <Tabs.Panel value="timeline">
            <Timeline found={found} />
          </Tabs.Panel>
          <Tabs.Panel value="comments">
            <Comments found={found} />
          </Tabs.Panel>
        </Tabs>
      </Panel>
    </Stack>
  );
}
