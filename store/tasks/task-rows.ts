import type { TaskSpec, TokenId } from '../../engine/index.js';
import type { Lane } from '../../schemas/records.generated.js';
import type { TracedFailure } from '../cases/incidents.js';
import type { Queries, Transaction } from '../database/database.js';

export const taskStatuses = [
  /** A person or a worker can take it. */
  'open',
  /** A worker has it, for as long as it renews its lease. */
  'started',
  /** It failed, and will be opened again after a delay. */
  'retrying',
  /** It has an incident. */
  'failed',
  /** It reached a worker that has no handler for it. */
  'unserved',
  /** Its result is accepted and on its way to the processor. */
  'completing',
  'completed',
] as const;
export type TaskStatus = (typeof taskStatuses)[number];

export interface TaskRow<Spec extends TaskSpec = TaskSpec> {
  id: string;
  caseId: string;
  tokenId: TokenId;
  elementId: string;
  name: string | null;
  spec: Spec;
  lane: Lane;
  status: TaskStatus;
  /** Rises with each claim. Only the latest attempt may hand in a result. */
  attempt: number;
  /** Counted apart from lapsed leases: a worker's death says little about the task. */
  failures: number;
  lapses: number;
  holder: string | null;
  /** When the scheduler must look at it: the end of its lease, or of its delay. */
  wakeAt: Date | null;
  lastFailure: TracedFailure | null;
  createdAt: Date;
  endedAt: Date | null;
}

export type AutomaticTask = TaskRow<Extract<TaskSpec, { kind: 'automatic' }>>;

export const isAutomatic = (task: TaskRow): task is AutomaticTask => task.spec.kind === 'automatic';

export const needsWork = (task: TaskRow): boolean => task.endedAt === null && task.status !== 'completing';

export const taskColumns = `
  tasks.id, tasks.case_id as "caseId", tasks.token_id as "tokenId", tasks.element_id as "elementId", tasks.name,
  tasks.spec, tasks.lane, tasks.status, tasks.attempt, tasks.failures, tasks.lapses, tasks.holder,
  tasks.wake_at as "wakeAt", tasks.last_failure as "lastFailure", tasks.created_at as "createdAt",
  tasks.ended_at as "endedAt"`;

export function liveTasksOf(db: Queries, caseIds: string[]): Promise<TaskRow[]> {
  return db.query<TaskRow>(
    `select ${taskColumns} from caseline.tasks where case_id = any($1::uuid[]) and ended_at is null order by token_id`,
    [caseIds],
  );
}

export async function saveTasks(tx: Transaction, tasks: TaskRow[]): Promise<void> {
  if (tasks.length === 0) return;
  await tx.query(
    `insert into caseline.tasks (id, case_id, token_id, element_id, name, spec, lane, status, attempt, failures, lapses,
                                 holder, wake_at, last_failure, created_at, ended_at)
     select * from jsonb_to_recordset($1::jsonb) as changed (
       id uuid, "caseId" uuid, "tokenId" int, "elementId" text, name text, spec jsonb, lane text, status text,
       attempt int, failures int, lapses int, holder text, "wakeAt" timestamptz, "lastFailure" jsonb,
       "createdAt" timestamptz, "endedAt" timestamptz)
     on conflict (id) do update set
       status = excluded.status, attempt = excluded.attempt, failures = excluded.failures, lapses = excluded.lapses,
       holder = excluded.holder, wake_at = excluded.wake_at, last_failure = excluded.last_failure,
       ended_at = excluded.ended_at`,
    [JSON.stringify(tasks)],
  );
}
