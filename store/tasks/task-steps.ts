import type { Place } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import { type HistoryStep, latestEntryOf } from '../cases/history.js';
import { automaticUser } from '../commands.js';
import { isInline, type TaskRow } from './task-rows.js';

// What the history says of a task.

export const placeOf = ({ elementId, modelKey }: Pick<TaskRow, 'elementId' | 'modelKey'>): Place => ({
  elementId,
  modelKey: modelKey ?? undefined,
});

/** An inline task spans several visits, and a failure may name any of their elements. */
export function aboutTask(
  task: TaskRow,
  failure?: Partial<Place> | null,
): Place & Pick<HistoryStep, 'taskId' | 'visit'> {
  const place = failure?.elementId ? { elementId: failure.elementId, modelKey: failure.modelKey } : placeOf(task);
  return { ...place, visit: isInline(task) ? undefined : task.tokenId, taskId: task.id };
}

/** A step for each claim would cost a write of the case's row and an event. The task's row is written anyway. */
export const beginAttempt = (file: CaseFile): Partial<TaskRow> => ({
  startedAt: file.now,
  startedAfter: latestEntryOf(file),
  handedInAt: null,
  reportedAttempt: null,
});

type AttemptTold = Pick<HistoryStep, 'startedAt' | 'workedMs' | 'workedBy' | 'evidence'>;

/** For the step that ends an attempt, if one is under way. Each attempt is told of once. */
export function endAttempt(file: CaseFile, task: TaskRow): AttemptTold {
  const { reportedAttempt } = task;
  file.putTask(task, { reportedAttempt: null });
  if (!task.startedAt) return reportedAttempt === null ? {} : { evidence: { attempt: reportedAttempt } };
  const endedAt = (task.handedInAt ?? file.now).getTime();
  // This transaction may have begun before the claim that it then waited for.
  const startedAt = Math.min(task.startedAt.getTime(), endedAt);
  const workedBy = task.spec.kind === 'user' ? (task.holder ?? undefined) : automaticUser;
  file.putTask(task, { startedAt: null });
  const evidence = { attempt: reportedAttempt ?? task.attempt, after: task.startedAfter ?? undefined };
  return { startedAt, workedMs: endedAt - startedAt, workedBy, evidence };
}
