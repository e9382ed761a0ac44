import type { Place } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import { resolveIncidents } from '../cases/incidents.js';
import { subscriptionsFor } from '../cases/triggers.js';
import type { Cause } from '../commands.js';
import { park } from '../lock/parking.js';
import { firstCallOf } from '../tasks/claims.js';
import { endTask } from '../tasks/lifecycle.js';
import { isInline, type TaskRow } from '../tasks/task-rows.js';
import { placeOf } from '../tasks/task-steps.js';

// The rows of a case follow its tokens.

type Carry = (place: Place) => Place;

/** Gives each open task its new place, and returns them. */
export function carryTasks(file: CaseFile, carried: Carry): TaskRow[] {
  const tasks = [...file.tasks.values()];
  for (const task of tasks) {
    const { lastFailure: failure, supplied } = task;
    const before = placeOf(task);
    const { elementId, modelKey = null } = carried(before);
    file.putTask(task, { elementId, modelKey });
    // A call is named after its element.
    const callOf = (id: string) => id.replace(/^[^. ]+/, (of) => carried({ ...before, elementId: of }).elementId);
    if (supplied) {
      const results = Object.entries(supplied).map(([callId, result]) => [callOf(callId), result]);
      file.putTask(task, { supplied: Object.fromEntries(results) });
    }
    if (!failure?.elementId) continue;
    const place = carried({ elementId: failure.elementId, modelKey: failure.modelKey });
    file.putTask(task, { lastFailure: { ...failure, ...place, callId: failure.callId && callOf(failure.callId) } });
  }
  return tasks;
}

export function carryIncidents(file: CaseFile, carried: Carry): void {
  for (const incident of [...file.incidents.values()]) {
    if (incident.elementId === null) continue;
    const { elementId, modelKey = null } = carried(placeOf({ ...incident, elementId: incident.elementId }));
    file.putIncident(incident, { elementId, modelKey });
  }
}

/** An incident that keeps the firing of a timer which is gone would hold up the case for nothing. */
export function resolveSpentTimers(file: CaseFile, cause: Cause): void {
  resolveIncidents(
    file,
    cause,
    ({ command }) => command?.action.type === 'FireTimer' && subscriptionsFor(file, command.action).length === 0,
  );
}

/**
 * An inline task stands for a stretch, and goes to the workers that have its first handler. If the new model begins
 * that stretch with another handler, or needs none, the task is withdrawn and the stretch is run anew.
 */
export function redoChangedStretches(file: CaseFile, cause: Cause, tasks: TaskRow[]): void {
  for (const task of tasks.filter(isInline).filter(({ endedAt }) => !endedAt)) {
    const call = firstCallOf(file, task);
    if (call?.elementId === task.elementId && call.spec.taskType === task.spec.taskType) continue;
    endTask(file, cause, task, 'cancelled');
    park(file, file.command(cause, { type: 'Continue', tokenId: task.tokenId }), { reason: 'CASE_LOCKED' });
  }
}
