import type { ListedTask, Task } from 'caseline/client';
import { nameOf, To, titleOf } from '../parts/links.js';
import { type Column, Lines } from '../parts/rows.js';
import { Tag } from '../parts/tag.js';
import { When } from '../parts/time.js';

type Offer = Pick<Task, 'assignee' | 'candidateUsers' | 'candidateGroups'>;

export const offeredTo = ({ assignee, candidateUsers, candidateGroups }: Offer): string =>
  assignee ?? ([...candidateUsers, ...candidateGroups].join(', ') || 'Anyone');

export function Due({ at }: { at: string | null }) {
  if (!at) return null;
  return Date.parse(at) < Date.now() ? (
    <Tag tone="bad">
      <When at={at} />
    </Tag>
  ) : (
    <When at={at} />
  );
}

/** `search` is the list's filter, which the task's page takes along to find the next one. */
export const taskColumns = (search: string): Column<ListedTask>[] => [
  {
    title: 'Task',
    cell: (task) => (
      <Lines below={titleOf(task.case)}>
        <To path={`/work/${task.id}?${search}`}>{nameOf(task)}</To>
      </Lines>
    ),
  },
  {
    title: 'For',
    kind: 'wide',
    cell: (task) => (task.holder ? <Lines below="is working on it">{task.holder}</Lines> : offeredTo(task)),
  },
  { title: 'Due', cell: ({ dueAt }) => <Due at={dueAt} /> },
];
