import { listsSchemaOf } from '../../store/lists/setup.js';
import type { Api } from '../../test/support/api.js';
import { untilRebuilt } from '../../test/support/lists.js';
import type { Namespace } from '../../test/support/namespace.js';
import { timed } from '../tools/open-loop.js';
import { percentile } from '../tools/statistics.js';
import { fillLists, rareName } from './lists-fill.js';

/** At 100,000 cases, the shortest of the work lists has about 2,200 items. */
const pageSize = 20;
const deepPage = 100;

/** These have a target, for their first page and their hundredth. */
const workLists = {
  'Mine, oldest first': 'mine=true',
  'Mine, by due date': 'mine=true&sort=dueAt',
  'Unassigned in my groups, by priority': 'myGroups=true&unassigned=true&sort=-priority',
  'Overdue permits and claims': 'overdue=true&type=permit&type=claim&sort=dueAt',
  'Mine, over 20,000, by amount': 'mine=true&atLeast.amount=20000&sort=-label.amount',
  'Mine, permits, by due date': 'mine=true&type=permit&sort=dueAt',
};

const others = {
  'Assigned to me, by due date': 'tasks?assignee=clerk-1-1&sort=dueAt',
  'Mine, permits in one district': 'tasks?mine=true&type=permit&label.district=district-3&sort=dueAt',
  'Mine, by title (no index)': 'tasks?mine=true&sort=title',
  'Work search, a name': `tasks?search=${encodeURIComponent(rareName.slice(0, 8))}`,
  'Case list, newest first': 'cases?status=active',
  'Case list, type and district': 'cases?type=claim&label.district=district-3&sort=-updatedAt',
  'Case search, a business key': 'cases?search=BP-0000777',
  'Case search, a name': `cases?search=${encodeURIComponent(rareName)}`,
  'Case search, a common word': 'cases?search=cafe',
  'Count of mine': 'tasks/counts?mine=true',
  'Count of mine, by district': 'tasks/counts?mine=true&by=label.district',
  'Count of all cases, by status': 'cases/counts?by=status',
};

/** A case worker in three of twenty teams reads lists of `size` cases, half of which have an open task. */
export async function measureLists(ns: Namespace, size: number): Promise<Record<string, number>> {
  await ns.setUp({ CASELINE_LISTS_INDEXED_LABELS: 'amount' });
  const { api } = await ns.serve();
  await untilRebuilt(api);
  const lists = ns.db.beside(listsSchemaOf(ns.name));
  const figures = { 'Filling, s': (await timed(() => fillLists({ db: ns.db, lists }, size))) / 1000 };
  await lists.query('vacuum analyze caseline.listed_cases, caseline.listed_tasks');
  const clerk = await api.as('clerk-1-1', { groups: ['team-1', 'team-2', 'team-3'] });
  const applicant = await api.as('citizen-7', { roles: [] });

  for (const [name, query] of Object.entries(workLists)) {
    const first = `/v1/lists/tasks?${query}&limit=${pageSize}`;
    const deep = await turnPages(clerk, first);
    figures[`${name}: page 1, p95 ms`] = await p95Of(clerk, first);
    figures[`${name}: page ${deepPage}, p95 ms`] = await p95Of(clerk, deep);
  }
  for (const [name, query] of Object.entries(others)) {
    figures[`${name}, p95 ms`] = await p95Of(clerk, `/v1/lists/${query}&limit=${pageSize}`);
  }
  figures["An applicant's own cases, p95 ms"] = await p95Of(applicant, '/v1/lists/cases');
  return figures;
}

/** The path of the deep page, which must be full. */
async function turnPages(api: Api, first: string): Promise<string> {
  for (let [path, page] = [first, 1]; ; page++) {
    const { next } = await api.get(path);
    if (next === null) throw new Error(`${first} ends on page ${page}, so page ${deepPage} cannot be timed.`);
    if (page === deepPage) return path;
    path = `${first}&cursor=${next}`;
  }
}

/** Of 100 requests in turn. Of slow ones, as many as fit in five seconds, and at least 20. */
async function p95Of(api: Api, path: string): Promise<number> {
  const { items, total } = await api.get(path);
  if (!(total ?? items.length)) throw new Error(`${path} finds nothing, so its time would say nothing.`);
  const times: number[] = [];
  const enoughAt = performance.now() + 5000;
  while (times.length < (performance.now() < enoughAt ? 100 : 20)) times.push(await timed(() => api.get(path)));
  return percentile(times, 0.95);
}
