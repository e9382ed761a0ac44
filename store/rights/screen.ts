import type { Metadata } from '../../engine/index.js';
import type { Queries } from '../database/database.js';
import { caseNotFound } from '../refusal.js';
import type { CaseView } from '../shapes/cases.js';
import type { TaskView, TaskWithData } from '../shapes/tasks.js';
import type { Access } from './access.js';
import { type Guarded, guardedOf, isEverything } from './sight.js';
import { names } from './task-sight.js';

// Queries decide which cases and tasks a caller gets. This decides how much of each.

/** The fields are typed, so that renaming one fails to compile, and does not let its view pass unscreened. */
const knownBy =
  <View extends object>(...fields: (keyof View)[]) =>
  (view: object): view is View =>
    fields.every((field) => field in view);

const isCase = knownBy<CaseView>('incidents', 'metadata');
const isTask = knownBy<TaskView | TaskWithData>('lastFailure', 'caseId');

/** Links are in metadata, which is in a case, which may be in a listed task. */
interface Linking extends Pick<Metadata, 'links'> {
  metadata?: Linking;
  case?: Linking;
}

function linkedCasesOf(view: Linking): string[] {
  const inner = view.case ?? view.metadata;
  return inner ? linkedCasesOf(inner) : (view.links ?? []).flatMap((link) => ('caseId' in link ? link.caseId : []));
}

function withLinksTo(isSeen: (caseId: string) => boolean, view: Linking): Linking {
  if (view.case) return { ...view, case: withLinksTo(isSeen, view.case) };
  if (view.metadata) return { ...view, metadata: withLinksTo(isSeen, view.metadata) };
  if (!view.links) return view;
  const { links, ...rest } = view;
  const seen = links.filter((link) => !('caseId' in link) || isSeen(link.caseId));
  // An empty list where other cases have none would tell that a link is hidden.
  return seen.length > 0 ? { ...view, links: seen } : rest;
}

/** Takes out of each view what the caller may not see of it. At most one query, and none for most staff. */
export async function screen(db: Queries, access: Access, views: object[]): Promise<object[]> {
  if (isEverything(access.sight('inspect'))) return views;
  const cases = await guardedCases(db, [
    ...views.filter(isTask).map(({ caseId }) => caseId),
    ...views.flatMap(linkedCasesOf),
  ]);
  const may = (right: 'read' | 'inspect', caseId: string): boolean => {
    const found = cases.get(caseId);
    return found !== undefined && access.may(right, found);
  };

  return views.map((view) => {
    if (isTask(view)) return may('inspect', view.caseId) ? view : taskForOutside(access, view);
    return withLinksTo((caseId) => may('read', caseId), isCase(view) ? caseFor(access, view) : view);
  });
}

function caseFor(access: Access, view: CaseView): CaseView {
  const { type, id } = view;
  // They may have been taken off the case while their request waited.
  if (!access.may('read', guardedOf(view))) throw caseNotFound(id);
  if (access.may('inspect', { type })) return view;
  const seesAllTasks = access.may('read', { type });
  const tasks = view.tasks.filter((task) => seesAllTasks || names(access.caller, task));
  return {
    ...view,
    tasks: tasks.map((task) => taskForOutside(access, task)),
    lock: tasks.some((task) => task.id === view.lock?.taskId) ? view.lock : null,
    incidents: [],
    subscriptions: [],
    parked: [],
    pausedBy: null,
    typePausedBy: null,
  };
}

function taskForOutside({ caller }: Access, task: TaskView | TaskWithData): TaskView {
  const hasOthersDraft = 'draft' in task && task.draftBy !== caller.user;
  return { ...task, lastFailure: null, ...(hasOthersDraft && { draft: null, draftBy: null }) };
}

async function guardedCases(db: Queries, ids: string[]): Promise<Map<string, Guarded>> {
  if (ids.length === 0) return new Map();
  const rows = await db.query<Guarded & { id: string }>(
    `select id, type, metadata -> 'people' as people from caseline.cases where id = any($1::uuid[])`,
    [[...new Set(ids)]],
  );
  return new Map(rows.map((row) => [row.id, row]));
}
