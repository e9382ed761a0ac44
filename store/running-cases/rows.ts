import type { InlineCall, Place } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import { resolveIncidents } from '../cases/incidents.js';
import { subscriptionsFor } from '../cases/triggers.js';
import type { Cause } from '../commands.js';
import { park } from '../lock/parking.js';
import { firstCallOf } from '../tasks/inline.js';
import { createTask, endTask } from '../tasks/lifecycle.js';
import { type AutomaticTask, isInline, type TaskRow } from '../tasks/task-rows.js';
import { placeOf } from '../tasks/task-steps.js';

// The rows of a case follow its tokens.

type Carry = (place: Place) => Place;

/** Gives each open task its new place, and returns them. */
export function carryTasks(file: CaseFile, carried: Carry): TaskRow[] {
  const tasks = [...file.tasks.values()];
  for (const task of tasks) {
    const { elementId, modelKey = null } = carried(placeOf(task));
    file.putTask(task, { elementId, modelKey });
    const failure = task.lastFailure;
    if (!failure?.elementId) continue;
    const place = carried({ elementId: failure.elementId, modelKey: failure.modelKey });
    file.putTask(task, { lastFailure: { ...failure, ...place } });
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
    if (call) succeed(file, cause, task, call);
    else park(file, file.command(cause, { type: 'Continue', tokenId: task.tokenId }), { reason: 'CASE_LOCKED' });
  }
}

/** The later handlers of the stretch may have run already, so they keep their keys, and the results that were supplied. */
function succeed(file: CaseFile, cause: Cause, old: AutomaticTask, { elementId, modelKey, ...call }: InlineCall): void {
  const name = file.modelAt(modelKey).elements.get(elementId)?.name ?? null;
  const spec: AutomaticTask['spec'] = { ...call.spec, keyedBy: old.spec.keyedBy ?? old.id };
  createTask(file, cause, { type: 'TaskCreated', tokenId: old.tokenId, elementId, modelKey, name, spec });
  file.putTask(file.taskAt(old.tokenId) as TaskRow, { supplied: old.supplied });
}
