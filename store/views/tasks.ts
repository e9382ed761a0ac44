import { type CaseState, variablesOf } from '../../engine/index.js';
import type { Queries } from '../database/database.js';
import { taskNotFound } from '../refusal.js';
import type { Access } from '../rights/access.js';
import type { CaseRight } from '../rights/rights.types.js';
import { taskInSight, workableBy } from '../rights/task-sight.js';
import type { TaskView, TaskWithData } from '../shapes/tasks.js';
import { type TaskRow, taskColumns } from '../tasks/task-rows.js';
import { type Page, type Paging, readPage, type Selection } from './page.js';

export function taskViewOf(task: TaskRow): TaskView {
  const { id, caseId, elementId, name, spec, lane, status, attempt, holder, wakeAt } = task;
  const automatic = spec.kind === 'automatic' ? spec : undefined;
  const offer = spec.kind === 'user' ? spec : undefined;
  return {
    id,
    caseId,
    elementId,
    name,
    description: offer?.description ?? null,
    addedBy: offer?.addedBy ?? null,
    kind: spec.kind,
    status,
    holder,
    leaseEndsAt: status === 'started' ? wakeAt : null,
    assignee: task.assignee,
    owner: task.owner,
    candidateUsers: offer?.candidateUsers ?? [],
    candidateGroups: offer?.candidateGroups ?? [],
    priority: offer?.priority ?? null,
    dueAt: task.dueAt,
    followUpAt: task.followUpAt,
    expiresAt: offer?.expiresAt === undefined ? null : new Date(offer.expiresAt),
    formKey: offer?.formKey ?? null,
    taskType: automatic?.taskType ?? null,
    pool: automatic?.pool ?? null,
    lane,
    attempt,
    retryAt: status === 'retrying' ? wakeAt : null,
    replyDueAt: status === 'awaiting' ? wakeAt : null,
    lastFailure: task.lastFailure,
    createdAt: task.createdAt,
    endedAt: task.endedAt,
  };
}

export const taskWithDataOf = (task: TaskRow, state: CaseState): TaskWithData => ({
  ...taskViewOf(task),
  dossier: variablesOf(state, task.tokenId),
  draft: task.draft,
  draftBy: task.draftBy,
});

/** One statement, so the task and its data are from one moment. */
export async function readTask(db: Queries, id: string): Promise<TaskWithData> {
  const [task] = await db.query<TaskRow & { state: CaseState }>(
    `select ${taskColumns}, jsonb_build_object('status', cases.status, 'dossier', dossier, 'process', process) as state
     from caseline.tasks join caseline.cases on cases.id = case_id where tasks.id = $1`,
    [id],
  );
  if (!task) throw taskNotFound(id);
  return taskWithDataOf(task, task.state);
}

export async function caseOfTask(db: Queries, id: string): Promise<string> {
  const [task] = await db.query<{ caseId: string }>('select case_id as "caseId" from caseline.tasks where id = $1', [
    id,
  ]);
  if (!task) throw taskNotFound(id);
  return task.caseId;
}

export interface TaskFilter {
  caseId?: string;
  /** The case's type. */
  type?: string;
  elementId?: string;
  kind?: TaskView['kind'];
  taskType?: string;
  assignee?: string;
  candidateGroup?: string;
  /** The user tasks that are assigned or offered to the caller. */
  mine?: boolean;
  /** Without it, the tasks that still need work. */
  status?: TaskView['status'];
}

export function tasksMatching(access: Access, right: CaseRight, filter: TaskFilter): Selection {
  const { caseId, type, elementId, kind, taskType, status, assignee, candidateGroup, mine } = filter;
  const parameters = [caseId, type, elementId, kind, taskType, status, assignee, candidateGroup];
  return {
    sql: `caseline.tasks
      where ($1::uuid is null or case_id = $1)
        and ($2::text is null or $2 = (select type from caseline.cases where cases.id = case_id))
        and ($3::text is null or element_id = $3)
        and ($4::text is null or spec ->> 'kind' = $4)
        and ($5::text is null or spec ->> 'taskType' = $5)
        and (status = $6::text or $6 is null and ended_at is null and status <> 'completing')
        and ($6 is null or $6 not in ('started', 'retrying') or wake_at is not null) -- Which has an index.
        and ($7::text is null or assignee = $7)
        and ($8::text is null or spec -> 'candidateGroups' ? $8)
        and ${mine ? workableBy(access.caller, parameters) : 'true'}
        and ${taskInSight(access, mine ? 'work' : right, parameters)}`,
    parameters,
  };
}

export async function listTasks(db: Queries, access: Access, filter: TaskFilter & Paging): Promise<Page<TaskView>> {
  const tasks = tasksMatching(access, 'read', filter);
  const { items, next } = await readPage<TaskRow>(db, taskColumns, tasks, 'oldest first', filter);
  return { items: items.map(taskViewOf), next };
}
