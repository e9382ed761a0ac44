import { type Catalog, modelKeysIn, planOf } from '../../engine/index.js';
import { caseIsGone } from '../archiving/refusals.js';
import { stepContextOf } from '../cases/case-file.js';
import type { CaseRow } from '../cases/case-rows.js';
import { keyOf } from '../models/keys.js';
import { caseNotFound } from '../refusal.js';
import type { Access } from '../rights/access.js';
import { names } from '../rights/task-sight.js';
import type { PlanView } from '../shapes/plan.js';
import type { Store } from '../store.js';
import { heldAmong } from '../tasks/held-tasks.js';
import { liveTasksOf, type TaskRow } from '../tasks/task-rows.js';
import { taskViewOf } from './tasks.js';

type Found = Pick<
  CaseRow,
  'id' | 'type' | 'version' | 'businessKey' | 'status' | 'dossier' | 'process' | 'archivedAt' | 'erasedAt'
> & {
  now: Date;
};

/** The plan of a case as it was at one moment. It takes no lock. */
export async function readPlan({ db, models, policy }: Store, access: Access, id: string): Promise<PlanView> {
  const [[found], tasks] = await db.snapshot((snapshot) => [
    snapshot.query<Found>(
      `select id, type, version, business_key as "businessKey", status, dossier, now(),
              archived_at as "archivedAt", erased_at as "erasedAt",
              process || jsonb_build_object('collections', collections) as process
       from caseline.cases where id = $1`,
      [id],
    ),
    liveTasksOf(snapshot, [id]),
  ]);
  if (!found) throw caseNotFound(id);
  if (found.archivedAt) throw caseIsGone(found);
  await models.loadAll(db, [keyOf(found), ...modelKeysIn(found)]);
  // A plan calls no process.
  const catalog: Catalog = { find: () => undefined, get: (key) => models.loaded(key) };
  const context = { ...stepContextOf(found, catalog, policy, found.now), heldTasks: () => heldAmong(tasks) };
  const plan = planOf(catalog.get(keyOf(found)), found, context);

  const taskIds = new Map(tasks.map((task) => [task.tokenId, task.id]));
  const view = {
    ...plan,
    tasks: plan.tasks.map(({ visits, ...task }) => ({
      ...task,
      taskIds: visits.flatMap((visit) => taskIds.get(visit) ?? []),
    })),
  };
  return access.may('read', { type: found.type }) ? view : forOutsider(view, tasks, access);
}

/** One who is only among the case's people sees how far it has got and their own tasks, and none of the rules. */
function forOutsider({ phases, tasks, milestones }: PlanView, rows: TaskRow[], { caller }: Access): PlanView {
  const own = new Set(rows.filter((row) => names(caller, taskViewOf(row))).map(({ id }) => id));
  return {
    phases: phases.map((phase) => ({ ...phase, unmet: [], keptOpenBy: [] })),
    tasks: tasks
      .map((task) => ({ ...task, taskIds: task.taskIds.filter((id) => own.has(id)) }))
      .filter(({ taskIds }) => taskIds.length > 0),
    milestones: milestones.map((milestone) => ({ ...milestone, unmet: [] })),
  };
}
