import type { Place, TaskResult, TaskSpec, TokenId, Variables } from '../../engine/index.js';
import type { Lane } from '../../schemas/records.generated.js';
import type { CaseFile } from '../cases/case-file.js';
import type { TracedFailure } from '../cases/incidents.js';
import { arrayAt, Columns } from '../database/columns.js';
import { prepared, type Queries, type Statement, writing } from '../database/database.js';
import type { ExternalWork } from '../external/external.types.js';
import type { Waited } from '../telemetry/transaction-spans.js';
import type { LostLease } from './lost-leases.js';

export const taskStatuses = [
  /** A person or a worker can take it. */
  'open',
  /** A person or a worker has it, for as long as they renew its lease. */
  'started',
  /** A worker found its case locked or paused. It has a place among the parked commands. */
  'waiting',
  /** Its request is on another team's topic, and its reply has not come. No worker has it. */
  'awaiting',
  /** It failed, and will be opened again after a delay. */
  'retrying',
  /** It has an incident. */
  'failed',
  /** It reached a worker that has no handler for it. */
  'unserved',
  /** It reached a worker that runs as many of its type as it may. */
  'throttled',
  /** Its result is accepted and on its way to the processor. */
  'completing',
  'completed',
  /** It ended with a BPMN error. */
  'errored',
  'expired',
  'cancelled',
] as const;
export type TaskStatus = (typeof taskStatuses)[number];

/**
 * An inline task spans several elements, so its failure names one and, if a handler failed, that call.
 * `retryAfterMs` is the least wait that the other system has asked for. It is not stored.
 */
export type TaskFailure = TracedFailure & Partial<Place> & { callId?: string; retryAfterMs?: number };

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
  /** Since when it holds its case's lock. There is no other record of the lock, so none can outlive its holder. */
  lockedAt: Date | null;
  /** When the scheduler must look at it: the end of its lease, its delay, its turn or its wait for a reply. */
  wakeAt: Date | null;
  lastFailure: TaskFailure | null;
  /** For an inline task: the results that an operator gave in place of handlers, by call id. */
  supplied: Record<string, TaskResult> | null;
  /** Whether its element has a compensation handler. Known from its first claim on. */
  isCompensable: boolean;
  /** While the latest claim is that of a worker that fetches over HTTP. */
  external: ExternalWork | null;
  assignee: string | null;
  /** Who delegated it, and can take it back. */
  owner: string | null;
  dueAt: Date | null;
  followUpAt: Date | null;
  draft: Variables | null;
  draftBy: string | null;
  lostLeases: LostLease[] | null;
  /** Only for a task in a called process. */
  modelKey: string | null;
  /** When its holder took it and when they handed it in, until a step of the history has told of that attempt. */
  startedAt: Date | null;
  handedInAt: Date | null;
  /** For that step's evidence: the entry after which the attempt began, and the attempt that its worker has named. */
  startedAfter: number | null;
  reportedAttempt: number | null;
  /** The span for which it was last changed. A retry, or a claim of it after it was set aside, goes on from there. */
  traceparent: string | null;
  createdAt: Date;
  endedAt: Date | null;
}

/** `keyedBy` is the inline task that this one has replaced in a migration. Its handlers' keys are made from that id. */
export type AutomaticTask = TaskRow<Extract<TaskSpec, { kind: 'automatic' }> & { keyedBy?: string }>;

export type UserTask = TaskRow<Extract<TaskSpec, { kind: 'user' }>>;

export const isForPeople = (task: TaskRow): task is UserTask => task.spec.kind === 'user';

export const isAutomatic = (task: TaskRow): task is AutomaticTask => task.spec.kind === 'automatic';

/** It stands for a whole stretch. */
export const isInline = (task: TaskRow): task is AutomaticTask => isAutomatic(task) && task.spec.inline === true;

export const needsWork = (task: TaskRow): boolean => task.endedAt === null && task.status !== 'completing';

export const waitOf = ({ id, elementId, traceparent, createdAt }: TaskRow): Waited => ({
  taskId: id,
  elementId,
  traceparent,
  since: createdAt,
});

export const taskColumns = `
  tasks.id, tasks.case_id as "caseId", tasks.token_id as "tokenId", tasks.element_id as "elementId", tasks.name,
  tasks.spec, tasks.lane, tasks.status, tasks.attempt, tasks.failures, tasks.lapses, tasks.holder,
  tasks.locked_at as "lockedAt", tasks.wake_at as "wakeAt", tasks.last_failure as "lastFailure", tasks.supplied,
  tasks.assignee, tasks.owner, tasks.due_at as "dueAt", tasks.follow_up_at as "followUpAt", tasks.draft,
  tasks.lost_leases as "lostLeases", tasks.created_at as "createdAt", tasks.ended_at as "endedAt",
  tasks.model_key as "modelKey", tasks.started_at as "startedAt", tasks.handed_in_at as "handedInAt",
  tasks.started_after as "startedAfter", tasks.reported_attempt as "reportedAttempt",
  tasks.is_compensable as "isCompensable", tasks.draft_by as "draftBy", tasks.traceparent, tasks.external`;

const live = prepared(
  `select ${taskColumns} from unnest(${arrayAt(1, 'uuid')}) as wanted (id), lateral (
     select * from caseline.tasks where case_id = wanted.id and ended_at is null
     offset 0 -- Case by case through the index. Until it has statistics, the planner would read the whole table.
   ) as tasks`,
);

/** The oldest first. The ids may be an `arrayOf` already. */
export async function liveTasksOf(db: Queries, caseIds: string[] | Buffer): Promise<TaskRow[]> {
  return (await db.query<TaskRow>(live, [caseIds])).sort((a, b) => a.tokenId - b.tokenId);
}

const changing = {
  id: 'uuid',
  elementId: 'text',
  modelKey: 'text',
  name: 'text',
  spec: 'jsonb',
  lane: 'text',
  status: 'text',
  attempt: 'int',
  failures: 'int',
  lapses: 'int',
  holder: 'text',
  lockedAt: 'timestamptz',
  wakeAt: 'timestamptz',
  lastFailure: 'jsonb',
  supplied: 'jsonb',
  isCompensable: 'boolean',
  external: 'jsonb',
  assignee: 'text',
  owner: 'text',
  dueAt: 'timestamptz',
  followUpAt: 'timestamptz',
  draft: 'jsonb',
  draftBy: 'text',
  lostLeases: 'jsonb',
  startedAt: 'timestamptz',
  handedInAt: 'timestamptz',
  startedAfter: 'int',
  reportedAttempt: 'int',
  traceparent: 'text',
  endedAt: 'timestamptz',
} as const;
const changed = new Columns(changing);
const created = new Columns({
  ...changing,
  caseId: 'uuid',
  tokenId: 'int',
  createdAt: 'timestamptz',
});

const insert = prepared(`insert into caseline.tasks (${created.names}) select * from ${created.given}`);
const update = prepared(
  `update caseline.tasks set ${changed.assignmentsBut('id')} from ${changed.given} where tasks.id = given.id`,
);

export function saveTasks(files: CaseFile[]): Statement[] {
  const [added, updated]: [TaskRow[], TaskRow[]] = [[], []];
  for (const { changes } of files) {
    for (const task of changes.tasks) (changes.createdTasks.has(task) ? added : updated).push(task);
  }
  return [...writing(insert, added, created.of), ...writing(update, updated, changed.of)];
}
