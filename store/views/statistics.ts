import { casesMatching } from '../lists/filters.js';
import type { ModelVersion } from '../models/keys.js';
import type { Access } from '../rights/access.js';
import type { StatisticsView } from '../shapes/models.js';
import type { Store } from '../store.js';

// Counters would cost every step a write on a row that all cases share. So this reads the newest cases instead.
const [mostCounted, mostTimed] = [10_000, 500];

type Figures = Partial<StatisticsView['elements'][number]> & { elementId: string };

export async function readStatistics(
  store: Store,
  access: Access,
  { type, version }: ModelVersion,
): Promise<StatisticsView> {
  const { db, lists, models } = store;

  async function newest(limit: number, status?: string): Promise<string[]> {
    const matches = casesMatching(access, { type, status });
    matches.compare(`(document -> 'version')::int =`, version);
    const rows = await lists.query<{ id: string }>(
      `select id from ${matches.table} where ${matches.condition} order by created_at desc limit ${limit}`,
      matches.parameters,
    );
    return rows.map(({ id }) => id);
  }

  const [active, timed] = [await newest(mostCounted, 'active'), await newest(mostTimed)];
  const figures = new Map<string, Figures>();
  for (const [sql, ...parameters] of [
    [tokens, active],
    [incidents, active],
    [visits, timed, version],
  ] as const) {
    for (const row of await db.query<Figures>(sql, parameters))
      figures.set(row.elementId, { ...figures.get(row.elementId), ...row });
  }
  const model = await models.of(db, { type, version });
  const elements = [...figures.values()].flatMap((row) => {
    const element = model.elements.get(row.elementId);
    if (!element || element.isHidden) return [];
    const none = { active: 0, incidents: 0, visits: 0, meanMs: 0, longestMs: 0 };
    return { name: element.name, isScope: element.starts !== undefined || !!element.asPhase, ...none, ...row };
  });
  return { type, version, activeCases: active.length, timedCases: timed.length, elements };
}

const tokens = `
  select token ->> 'elementKey' as "elementId", count(*)::int as active
  from caseline.cases, jsonb_array_elements(process -> 'tokens') as token
  where id = any($1::uuid[]) and not token ? 'modelKey' and token ->> 'phase' <> 'subscribed'
  group by 1`;

const incidents = `
  select element_id as "elementId", count(*)::int as incidents from caseline.incidents
  where case_id = any($1::uuid[]) and resolved_at is null group by 1`;

const visits = `
  with steps as (
    select case_id, step, coalesce((step -> 'at')::float8, extract(epoch from at) * 1000) as at
    from caseline.history, jsonb_array_elements(steps) as step
    where case_id = any($1::uuid[]) and step ->> 'type' in ('ElementEntered', 'ElementCompleted', 'ElementCancelled')
      and coalesce((step -> 'caseVersion')::int, version) = $2
      and not step ? 'modelKey' and step ->> 'elementType' <> 'multiInstanceBody'
  ), visits as (
    select case_id, step -> 'visit' as visit, step ->> 'elementId' as element_id, min(at) as began,
           case when count(*) > 1 then max(at) end as ended
    from steps group by 1, 2, 3
    having bool_or(step ->> 'type' = 'ElementEntered') -- One that was migrated here did not begin in this version.
  ), timed as (
    select element_id, coalesce(ended, extract(epoch from now()) * 1000) - began as ms from visits
    -- A token that a join has taken in has no end, and is gone.
    where ended is not null or (case_id, visit) in (
      select id, jsonb_path_query(process, '$.tokens[*].id') from caseline.cases where id = any($1::uuid[]))
  )
  select element_id as "elementId", count(*)::int as visits, round(avg(ms))::float8 as "meanMs", round(max(ms))::float8 as "longestMs"
  from timed group by 1`;
