import type { TaskResult } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import { changeCases } from '../cases/change-cases.js';
import { resolveIncidents } from '../cases/incidents.js';
import { bySystem } from '../commands.js';
import type { Transaction } from '../database/database.js';
import { admitToInbox } from '../inbox.js';
import type { Store } from '../store.js';
import type { Spanned } from '../telemetry/traceparent.js';
import type { TaskRef } from './claims.js';
import { reportIfCancelled } from './late-work.js';
import type { Completed, Failed } from './outcomes.js';
import { settle } from './results.js';
import { causeOf, failTask } from './retries.js';
import { type AutomaticTask, isAutomatic, needsWork, waitOf } from './task-rows.js';

/** Another system's answer to the request that a task has published. */
export interface TaskReply extends Spanned {
  /** The same whenever its record is delivered. */
  id: string;
  isReplay?: boolean;
  caseId: string;
  taskId: string;
  outcome: Completed<TaskResult> | Failed;
}

/** The automatic tasks with these ids that may have sent a request, ended or not. */
export function findRequesters({ db }: Store, taskIds: string[]): Promise<TaskRef[]> {
  return db.query(
    `select case_id as "caseId", id as "taskId", spec ->> 'taskType' as "taskType" from caseline.tasks
     where id = any($1::uuid[]) and spec ->> 'kind' = 'automatic' and attempt > 0`,
    [taskIds],
  );
}

/**
 * The first reply ends its task, whichever attempt it answers. Every attempt sends the same request, so a system that
 * drops repeats answers only once: perhaps before the forwarder has noted the sending, or while the task is retried.
 * Returns the ids of those that are too old to tell from a repeat.
 */
export function recordReplies(store: Store, replies: TaskReply[]): Promise<Set<string>> {
  const caseIds = replies.map((reply) => reply.caseId);
  const replyIds = replies.map((reply) => reply.id);
  return changeCases(store, caseIds, async ({ tx, files, spans }) => {
    // However old a result is, it would have ended its task if it had come before.
    const vouched = replies.filter(({ isReplay, caseId, taskId, outcome }) => {
      const task = files.get(caseId)?.tasks.get(taskId);
      return isReplay || (outcome.kind === 'completed' && task !== undefined && needsWork(task));
    });
    const { unseen, tooOld } = await admitToInbox(tx, replyIds, new Set(vouched.map(({ id }) => id)));
    for (const reply of replies) {
      const { id, caseId, taskId, traceparent } = reply;
      const file = files.get(caseId);
      if (!file || !unseen.delete(id)) continue;
      const task = file.tasks.get(taskId);
      // Most systems do not pass the header on. Their reply still belongs to the trace of its request.
      const waited = task && !traceparent ? waitOf(task) : { taskId, traceparent };
      await spans.resume('take reply', { ...waited, caseId }, () => recordReply(tx, file, reply));
    }
    return tooOld;
  });
}

async function recordReply(tx: Transaction, file: CaseFile, { taskId, outcome }: TaskReply): Promise<void> {
  const task = file.tasks.get(taskId);
  if (task && isAutomatic(task) && needsWork(task) && !repeatsFailure(task, outcome)) {
    resolveIncidents(file, causeOf(task), (incident) => incident.taskId === taskId);
    await settle(tx, file, task, outcome, 'queue');
  } else {
    file.record(bySystem(), {
      type: 'ResultRefused',
      taskId,
      code: task?.status === 'failed' ? 'ATTEMPT_SUPERSEDED' : 'TASK_ENDED',
    });
    if (!task) await reportIfCancelled(tx, file, taskId, outcome);
  }
}

/** A request that went out twice may be refused twice. The incident stays, since an operator may be about to retry it. */
const repeatsFailure = ({ status, lastFailure }: AutomaticTask, outcome: TaskReply['outcome']): boolean =>
  status === 'failed' && outcome.kind === 'failed' && outcome.failure.code === lastFailure?.code;

export function missReply(file: CaseFile, task: AutomaticTask): void {
  const { taskType } = task.spec;
  const reply = file.policy.replyByTaskType.get(taskType);
  const expected = reply
    ? ` It is expected on ${reply.topic}, with the header "${reply.header}" set to ${task.id}.`
    : '';
  const failure = {
    code: 'REPLY_TIMED_OUT',
    message: `The request of "${taskType}" was sent, and no reply to it was read within its time limit.${expected}`,
    fix: 'See whether the other system answers with the correlation header, whether its reply topic can be read, and whether the reply is a dead letter. Then retry the incident.',
  };
  failTask(file, task, failure, false);
}
