import type { Me } from 'caseline/client';
import type { Filter } from '../data/url-filter.js';

export const viewsFor = ({ user }: Me): Record<string, { label: string; filter: Filter }> => ({
  mine: { label: 'For me', filter: { mine: true } },
  assigned: { label: 'Assigned to me', filter: { assignee: user } },
  groups: { label: 'My groups', filter: { myGroups: true } },
  all: { label: 'All', filter: {} },
});

/** Tasks seldom name those who only look after the system. */
export const usualViewOf = ({ roles, rights }: Me): string =>
  roles.includes('admin') || (rights.includes('read') && !rights.includes('work')) ? 'all' : 'mine';

/** The work list's query for what an address says. */
export const workFilterOf = (me: Me, { view = usualViewOf(me), ...filter }: Filter): Filter => ({
  ...viewsFor(me)[`${view}`]?.filter,
  ...filter,
});
