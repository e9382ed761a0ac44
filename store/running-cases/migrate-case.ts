import { migrate, type Place, renamed, type TaskFields } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import { adopt, requireActive } from '../cases/run-engine.js';
import type { ActionOf, Cause } from '../commands.js';
import { forgetDerived } from '../metadata/refresh.js';
import { keyOf, versionOf } from '../models/keys.js';
import { isForPeople, type TaskRow } from '../tasks/task-rows.js';
import { Obstructed, obstaclesInStore } from './obstacles.js';
import { carryIncidents, carryTasks, redoChangedStretches, resolveSpentTimers } from './rows.js';

type Migration = ActionOf<'MigrateCase'>;

/** Checks the migration, and returns what carries it out. Its model must have been loaded with `loadTarget`. */
export function planMigration(file: CaseFile, cause: Cause, action: Migration): () => void {
  requireActive(file);
  const { process, version, mapping = {}, reset, edit } = action;
  const modelKey = keyOf({ type: process, version });
  const migration = { modelKey, mapping, reset, edit, taskAt: (id: number) => fieldsOf(file.taskAt(id)) };
  const outcome = migrate(file.models.catalog.get(keyOf(file.row)), file.state, migration, file.stepContext);
  if (outcome.kind === 'obstructed') throw new Obstructed('MIGRATION_REFUSED', outcome.obstacles);
  const { departure, arrival, model, left } = outcome;
  const obstacles = obstaclesInStore(file, departure, arrival);
  if (obstacles.length > 0) throw new Obstructed('MIGRATION_REFUSED', obstacles);

  const carried = (place: Place): Place =>
    left.includes(place.modelKey)
      ? { elementId: renamed(mapping, place.elementId), modelKey: place.modelKey && modelKey }
      : place;
  return () => {
    adopt(file, cause, departure);
    const steps = left.map((key) => ({
      modelKey: key && modelKey,
      fromVersion: (key === undefined ? file.row : versionOf(key)).version,
    }));
    if (left.includes(undefined)) {
      forgetDerived(file);
      changeVersion(file, version);
      file.models = { ...file.models, model };
    }
    for (const step of steps) file.record(cause, { type: 'CaseMigrated', ...step, toVersion: version, mapping });
    if (edit) file.record(cause, { type: 'DossierEdited' });
    const tasks = carryTasks(file, carried);
    carryIncidents(file, carried);
    adopt(file, cause, arrival);
    resolveSpentTimers(file, cause);
    redoChangedStretches(file, cause, tasks);
  };
}

/** An entry of the history has the version at its end. So what this transaction has done so far says its own. */
function changeVersion({ row, changes }: CaseFile, version: number): void {
  for (const part of [...changes.steps, ...changes.trace]) part.caseVersion ??= row.version;
  row.version = version;
}

function fieldsOf(task: TaskRow | undefined): TaskFields | undefined {
  if (!task || !isForPeople(task)) return undefined;
  const { name, assignee, dueAt, followUpAt } = task;
  const { candidateUsers = [], candidateGroups = [], priority = null } = task.spec;
  const dates = { dueAt: dueAt?.getTime() ?? null, followUpAt: followUpAt?.getTime() ?? null };
  return { name, assignee, candidateUsers, candidateGroups, priority, ...dates };
}
