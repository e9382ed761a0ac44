import type { Queries } from '../database/database.js';
import type { Access } from '../rights/access.js';
import type { Counts } from '../shapes/lists.js';
import { type CaseFilter, casesMatching, type Matches, type TaskFilter, tasksMatching } from './filters.js';

export interface Grouping {
  /** A field of the items, `label.NAME` or `people.PART`. */
  by?: string;
  limit: number;
}

export function countCases(
  lists: Queries,
  access: Access,
  { by, limit, ...filter }: CaseFilter & Grouping,
): Promise<Counts> {
  return count(lists, casesMatching(access, filter), `document #> '{metadata,labels}'`, { by, limit });
}

export function countTasks(
  lists: Queries,
  access: Access,
  { by, limit, ...filter }: TaskFilter & Grouping,
): Promise<Counts> {
  return count(lists, tasksMatching(access, filter), 'labels', { by, limit });
}

/** One statement, so that the total and the groups are from one moment. */
async function count(lists: Queries, matches: Matches, labels: string, { by, limit }: Grouping): Promise<Counts> {
  const { table, condition, parameters } = matches;
  const grouping = by === undefined ? 'null::jsonb' : groupingBy(matches, labels, by);
  const [counts] = await lists.query<Counts>(
    `with alike as (
       select ${grouping} as value, count(*) from ${table} where ${condition} ${by === undefined ? '' : 'group by 1'}
     ), groups as (
       -- A row with several values counts for each, and one with none for null.
       select each.value, sum(count)::int as count
       from alike left join lateral (
         select distinct jsonb_array_elements_text(
           case when jsonb_typeof(value) = 'array' then value else jsonb_build_array(value) end) as value
       ) as each on true
       where ${by !== undefined} group by 1
     )
     select (select coalesce(sum(count), 0)::int from alike) as total,
            array(select to_jsonb(groups) from groups order by count desc, value collate "C" limit ${limit}) as groups,
            (select greatest(count(*) - ${limit}, 0)::int from groups) as "groupsLeftOut"`,
    parameters,
  );
  return counts as Counts;
}

function groupingBy(matches: Matches, labels: string, by: string): string {
  if (by === 'type') return 'to_jsonb(type)';
  const [, kind, name] = /^(label|people)\.(.*)$/s.exec(by) ?? [];
  const holder = kind === undefined ? 'document' : kind === 'label' ? labels : 'people';
  return `${holder} -> ${matches.parameter(name ?? (by === 'candidateGroup' ? 'candidateGroups' : by))}::text`;
}
