import { isUndoneLater } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import { type Delivery, subscriptionsFor } from '../cases/triggers.js';
import type { Action } from '../commands.js';
import { isHeld } from '../tasks/held-tasks.js';
import { isAutomatic, isInline, type TaskRow } from '../tasks/task-rows.js';
import { blockerOf, errandOf, rivalOf } from './holders.js';
import type { ParkedRow } from './parked-rows.js';
import type { Pause } from './pauses.js';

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
      return task && (standstill(file) ?? lockedIf(errandOf(file, task)));
    case 'HandInTask':
    case 'WithdrawTask':
      return task?.status === 'open' ? (standstill(file) ?? lockedIf(rivalOf(file, task))) : undefined;
    case 'ReviewPhases':
      return task && !isHeld(task) ? (standstill(file) ?? lockedIf(rivalOf(file, task))) : undefined;
    case 'Escalate':
    case 'RunTaskListeners':
      return task && (standstill(file) ?? lockedIf(rivalOf(file, task)));
    case 'Continue':
      return standstill(file) ?? lockedIf(blockerOf(file, action.tokenId));
    case 'FireTimer':
    case 'TakeMessage':
      return subscriptionsFor(file, action)[0] && (standstill(file) ?? lockAgainstEvent(file, action));
    case 'DeliverMessage':
    case 'DeliverSignal':
      return notAwaited(file, action) ?? standstill(file) ?? lockAgainstEvent(file, action);
    case 'MigrateCase':
      // Its worker is running the old model, and would have to call the handlers again in the new one.
      return lockedIf([...file.tasks.values()].find((each) => isInline(each) && each.status === 'started'));
    default:
      return undefined;
  }
}

/** What keeps a person or a worker from taking this task. */
export function obstacleToWork(file: CaseFile, task: TaskRow): Obstacle | undefined {
  return (
    pauseOverCase(file) ?? pauseOverTask(file, task) ?? laterCompensation(file, task) ?? lockedIf(rivalOf(file, task))
  );
}

/** Holds up even the holder's own result. */
export function standstill(file: CaseFile): Obstacle | undefined {
  const isBehindIncident = [...file.incidents.values()].some(({ command }) => command);
  return pauseOverCase(file) ?? (isBehindIncident ? { reason: 'BEHIND_INCIDENT' } : undefined);
}

function pauseOverCase({ row, pauses }: CaseFile): Obstacle | undefined {
  if (row.pausedBy) return { reason: 'CASE_PAUSED' };
  const pause = pauses.find(({ scope, name }) => scope === 'case-type' && name === row.type);
  return pause && { reason: 'CASE_TYPE_PAUSED', pause };
}

function pauseOverTask({ pauses, models }: CaseFile, task: TaskRow): Obstacle | undefined {
  if (!isAutomatic(task)) return undefined;
  // Which inline tasks a stretch will call shows only as it runs, so a pause of any in its models holds it.
  const { inline, taskType } = task.spec;
  const mayCall = (name: string) =>
    name === taskType || (inline && [...models.all].some(({ needs }) => needs.inlineTasks.has(name)));
  const pause = pauses.find(({ scope, name }) => scope === 'task-type' && mayCall(name));
  return pause && { reason: 'TASK_TYPE_PAUSED', pause };
}

/** An event that nothing waits for waits for the holder, whose result may lead to its subscription. */
function lockAgainstEvent(file: CaseFile, action: Action): Obstacle | undefined {
  const tokenIds = subscriptionsFor(file, action).map(({ tokenId }) => tokenId);
  return lockedIf(blockerOf(file, ...tokenIds));
}

/** A model's compensation handlers start together. Workers get them one by one, the latest activity's first. */
const laterCompensation = (file: CaseFile, task: TaskRow): Obstacle | undefined =>
  isAutomatic(task) && isUndoneLater(file.state, task.tokenId) ? { reason: 'BEHIND_COMPENSATION' } : undefined;

function notAwaited(file: CaseFile, action: Delivery): Obstacle | undefined {
  const until = new Date(action.expiresAt);
  return until > file.now && subscriptionsFor(file, action).length === 0 ? { reason: 'NOT_AWAITED', until } : undefined;
}

const lockedIf = (holder: TaskRow | undefined): Obstacle | undefined => holder && { reason: 'CASE_LOCKED' };
