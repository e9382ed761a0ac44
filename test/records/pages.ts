import type { Api } from '../support/api.js';

export async function allOf(api: Api, { id }, what: string, query = {}) {
  const items = [];
  for (let cursor = {}; cursor; ) {
    const page = await api.get(`/v1/cases/${id}/${what}?${new URLSearchParams({ ...query, ...cursor })}`);
    items.push(...page.items);
    cursor = page.next && { cursor: page.next };
  }
  return items;
}

export const timelineOf = async (api: Api, found) => (await allOf(api, found, 'timeline')).map(({ text }) => text);
