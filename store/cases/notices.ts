import { traceIdOf } from '../telemetry/traceparent.js';
import type { CaseFile } from './case-file.js';
import type { HistoryStep } from './history.js';

/** A line for the log, about something that has gone wrong in a case. It is given out only once that has committed. */
export interface Notice {
  message: string;
  /** Never an error's text, which may hold case data or a secret. That is in the task or the incident, behind sign-in. */
  fields: Record<string, string | number | undefined>;
}

type Step = Omit<HistoryStep, 'actor'>;

function messageFor({ type, code }: Step): string | undefined {
  switch (type) {
    case 'IncidentRaised':
      return 'An incident was raised.';
    case 'ResultRefused':
      return 'A result was refused.';
    case 'TaskFailed':
      return code === 'WORKER_LOST' ? 'A lease has lapsed.' : 'A task failed.';
    case 'TaskReleased':
      return code === 'LEASE_ENDED' ? 'A lease has lapsed.' : undefined;
    default:
      return undefined;
  }
}

export function noticeOf(file: CaseFile, step: Step): Notice | undefined {
  const message = messageFor(step);
  if (!message) return undefined;
  const { type, taskId, incidentId, code } = step;
  const task = taskId === undefined ? undefined : file.tasks.get(taskId);
  const elementId = step.elementId ?? task?.elementId;
  // An inline stretch has the type of its first task, and may have failed at a later one.
  const taskType = task?.spec.kind === 'automatic' && elementId === task.elementId ? task.spec.taskType : undefined;
  const attempt = type === 'TaskFailed' ? task?.attempt : undefined;
  const traceId = traceIdOf({ traceparent: file.spans.current });
  return {
    message,
    fields: {
      caseId: file.id,
      caseType: file.row.type,
      elementId,
      taskId,
      taskType,
      attempt,
      incidentId,
      code,
      traceId,
    },
  };
}
