import type { CaseEventRecord, OpenTaskRecord } from '../../schemas/records.generated.js';
import { compareLists } from '../../store/lists/compare.js';
import { until } from './until.js';

/** Each as "kind caseId". */
export async function differencesIn(store): Promise<string[]> {
  const found = [];
  for await (const { differences } of compareLists(store)) {
    for (const { kind, caseId } of differences) found.push(`${kind} ${caseId}`);
  }
  return found;
}

export const untilListsEqualCases = (store) =>
  until(
    () => differencesIn(store),
    ({ length }) => length === 0,
  );

export const untilRebuilt = (api) =>
  until(
    () => api.get('/v1/lists/rebuild'),
    ({ status }) => status === 'completed',
  );

/** The items of every page of a list. `between` runs after each page. */
export async function allPages(api, path: string, between = async (_items) => {}) {
  const all = [];
  for (let cursor = ''; cursor !== null; ) {
    const { items, next } = await api.get(path + (cursor && `&cursor=${cursor}`));
    all.push(...items);
    await between(items);
    cursor = next;
  }
  return all;
}

export const caseEvent = (fields: Partial<CaseEventRecord> & Pick<CaseEventRecord, 'caseId' | 'epoch'>) =>
  ({
    sequence: 1,
    republished: false,
    at: 0,
    caseType: 'made-up',
    modelVersion: 1,
    status: 'active',
    archived: false,
    erased: false,
    businessKey: null,
    startedAt: 0,
    title: null,
    labels: {},
    people: {},
    links: [],
    steps: [],
    openTasks: [],
    openTasksLeftOut: 0,
    ...fields,
  }) satisfies CaseEventRecord;

export const openTask = (fields: Partial<OpenTaskRecord> & Pick<OpenTaskRecord, 'id'>) =>
  ({
    elementId: 'review',
    name: null,
    kind: 'user',
    createdAt: 0,
    assignee: null,
    candidateUsers: [],
    candidateGroups: [],
    priority: null,
    dueAt: null,
    followUpAt: null,
    holder: null,
    owner: null,
    ...fields,
  }) satisfies OpenTaskRecord;
