import { casesMatching } from '../lists/filters.js';
import type { ModelVersion } from '../models.js';
import type { Access } from '../rights/access.js';
import type { Store } from '../store.js';
import type { StatisticsView } from './model-shapes.js';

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
  for (const [sql, ids] of [
    [tokens, active],
    [incidents, active],
    [visits, timed],
  ] as const) {
    for (const row of await db.query<Figures>(sql, [ids]))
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
      and not step ? 'modelKey' and step ->> 'elementType' <> 'multiInstanceBody'
  ), visits as (
    select step ->> 'elementId' as element_id,
           case when count(*) > 1 then max(at) else extract(epoch from now()) * 1000 end - min(at) as ms
    from steps group by case_id, step -> 'visit', 1
  )
  select element_id as "elementId", count(*)::int as visits, round(avg(ms))::float8 as "meanMs", round(max(ms))::float8 as "longestMs"
  from visits group by 1`;
