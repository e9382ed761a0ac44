import type { CaseFile } from '../cases/case-file.js';
import { subscriptionFor } from '../cases/triggers.js';
import type { Action, ActionOf } from '../commands.js';
import type { Pause } from '../pauses.js';
import { isAutomatic, type TaskRow } from '../tasks/task-rows.js';
import { holdersOf, rivalOf } from './holders.js';
import type { ParkedRow } from './parked-rows.js';

export interface Obstacle {
  reason: ParkedRow['reason'];
  /** A pause that reaches beyond this case. */
  pause?: Pause;
  /** When it goes away by itself. */
  until?: Date;
}

/** What keeps an action from running now: the rules of the case lock. One that is out of date runs, to be refused. */
export function obstacleTo(file: CaseFile, action: Action): Obstacle | undefined {
  if (file.row.status !== 'active') return undefined;
  const task = 'taskId' in action ? file.tasks.get(action.taskId) : undefined;
  switch (action.type) {
    case 'ResumeTask':
      return task?.status === 'waiting' ? obstacleToWork(file, task) : undefined;
    case 'CompleteTask':
      return task && standstill(file);
    case 'HandInTask':
      return task?.status === 'open' ? (standstill(file) ?? lockedIf(rivalOf(file, task))) : undefined;
    case 'Continue':
      return standstill(file) ?? lockedIf(holdersOf(file)[0]);
    case 'FireTimer':
      return subscriptionFor(file, action) && (standstill(file) ?? lockAgainstEvent(file, action));
    case 'DeliverMessage':
      return notAwaited(file, action) ?? standstill(file) ?? lockAgainstEvent(file, action);
    default:
      return undefined;
  }
}

/** What keeps a person or a worker from taking this task. */
export function obstacleToWork(file: CaseFile, task: TaskRow): Obstacle | undefined {
  return pauseOverCase(file) ?? pauseOverTask(file, task) ?? lockedIf(rivalOf(file, task));
}

/** Holds up even the holder's own result. */
function standstill(file: CaseFile): Obstacle | undefined {
  const isBehindIncident = [...file.incidents.values()].some(({ command }) => command);
  return pauseOverCase(file) ?? (isBehindIncident ? { reason: 'BEHIND_INCIDENT' } : undefined);
}

function pauseOverCase({ row, pauses }: CaseFile): Obstacle | undefined {
  if (row.pausedBy) return { reason: 'CASE_PAUSED' };
  const pause = pauses.find(({ scope, name }) => scope === 'case-type' && name === row.type);
  return pause && { reason: 'CASE_TYPE_PAUSED', pause };
}

function pauseOverTask({ pauses, model }: CaseFile, task: TaskRow): Obstacle | undefined {
  if (!isAutomatic(task)) return undefined;
  // Which inline tasks a stretch will call shows only as it runs, so a pause of any in the model holds it.
  const taskTypes = task.spec.inline ? model.inlineTaskTypes : [task.spec.taskType];
  const pause = pauses.find(({ scope, name }) => scope === 'task-type' && taskTypes.includes(name));
  return pause && { reason: 'TASK_TYPE_PAUSED', pause };
}

/** An event passes the automatic task that it is attached to, but never a person, nor a result that was accepted. */
function lockAgainstEvent(file: CaseFile, action: Action): Obstacle | undefined {
  const target = file.taskAt(subscriptionFor(file, action)?.attachedTo);
  const isProtected = target?.status === 'completing' || (target?.status === 'started' && !isAutomatic(target));
  return lockedIf(isProtected ? target : holdersOf(file).find((holder) => holder !== target));
}

function notAwaited(file: CaseFile, action: ActionOf<'DeliverMessage'>): Obstacle | undefined {
  const until = new Date(action.expiresAt);
  return until > file.now && !subscriptionFor(file, action) ? { reason: 'NOT_AWAITED', until } : undefined;
}

const lockedIf = (holder: TaskRow | undefined): Obstacle | undefined => holder && { reason: 'CASE_LOCKED' };
