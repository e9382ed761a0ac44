import type { Queries } from '../database/database.js';
import { taskNotFound } from '../refusal.js';
import { type TaskRow, taskColumns } from '../tasks/task-rows.js';
import { type Page, type Paging, pageOf } from './page.js';
import type { TaskView } from './shapes.js';

export function taskViewOf(task: TaskRow): TaskView {
  const { id, caseId, elementId, name, spec, status, attempt, holder, lastFailure, createdAt, endedAt } = task;
  const automatic = spec.kind === 'automatic' ? spec : undefined;
  return {
    id,
    caseId,
    elementId,
    name,
    kind: spec.kind,
    status,
    taskType: automatic?.taskType ?? null,
    pool: automatic?.pool ?? null,
    attempt,
    holder,
    retryAt: status === 'retrying' ? task.wakeAt : null,
    lastFailure,
    createdAt,
    endedAt,
  };
}

export async function readTask(db: Queries, id: string): Promise<TaskView> {
  const [task] = await db.query<TaskRow>(`select ${taskColumns} from caseline.tasks where id = $1`, [id]);
  if (!task) throw taskNotFound(id);
  return taskViewOf(task);
}

export interface TaskFilter {
  caseId?: string;
  /** The case's type. */
  type?: string;
  elementId?: string;
  kind?: TaskView['kind'];
  taskType?: string;
  /** Without it, the tasks that still need work. */
  status?: TaskView['status'];
}

/** Oldest first. */
export async function listTasks(db: Queries, filter: TaskFilter & Paging): Promise<Page<TaskView>> {
  const { caseId, type, elementId, kind, taskType, status, cursor, limit } = filter;
  const rows = await db.query<TaskRow>(
    `select ${taskColumns} from caseline.tasks
     where ($1::uuid is null or case_id = $1)
       and ($2::text is null or $2 = (select type from caseline.cases where cases.id = case_id))
       and ($3::text is null or element_id = $3)
       and ($4::text is null or spec ->> 'kind' = $4)
       and ($5::text is null or spec ->> 'taskType' = $5)
       and (status = $6::text or $6 is null and ended_at is null and status <> 'completing')
       and ($7::uuid is null or id > $7)
     order by id limit $8`,
    [caseId, type, elementId, kind, taskType, status, cursor, limit + 1],
  );
  return pageOf(rows.map(taskViewOf), filter, ({ id }) => id);
}
