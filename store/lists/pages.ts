import { type Database, inNamespace } from '../database/database.js';
import type { Access } from '../rights/access.js';
import type { ListedCase, ListedTask } from '../shapes/lists.js';
import type { Page, Paging } from '../views/page.js';
import { cursorAt, type Place, placeOf } from './cursor.js';
import { type CaseFilter, casesMatching, type Matches, type TaskFilter, tasksMatching } from './filters.js';
import { sortKeyIn } from './sort-keys.js';

export interface Sorted extends Paging {
  /** A field, with a minus before it for the highest first. */
  sort: string;
}

interface SortColumn {
  name: string;
  holds: keyof typeof keyChecks;
  isAlwaysSet?: true;
  isNegated?: true;
}

/** Other fields are among the `sort_keys`. */
const sortColumns: Record<string, SortColumn> = {
  createdAt: { name: 'created_at', holds: 'time', isAlwaysSet: true },
  updatedAt: { name: 'updated_at', holds: 'time', isAlwaysSet: true },
  dueAt: { name: 'due_at', holds: 'time' },
  followUpAt: { name: 'follow_up_at', holds: 'time' },
  priority: { name: 'rank', holds: 'integer', isNegated: true },
};

const keyChecks = {
  time: (key: string) => /^(?!0000)\d/.test(key) && new Date(key).toJSON() === key,
  integer: (key: string) => /^-?\d{1,10}$/.test(key),
  text: (key: string) => !key.includes('\0'),
};

/** About 2,000 rows, so what is in more than one row of 200 is common. */
const sampleBytes = 2_500_000;
const hitsIfCommon = 10;

export function listCases(lists: Database, access: Access, query: CaseFilter & Sorted): Promise<Page<ListedCase>> {
  return readPage(lists, query, (filter) => casesMatching(access, filter), 'document');
}

export function listTasks(lists: Database, access: Access, query: TaskFilter & Sorted): Promise<Page<ListedTask>> {
  const item = `document || jsonb_build_object('case', (select document from caseline.listed_cases where id = page.case_id))`;
  return readPage(lists, query, (filter) => tasksMatching(access, filter), item);
}

/**
 * A page begins after the last row of the one before, so a deep one costs no more than the first, and rows that come
 * or go shift no others. Rows without the sort key come last in either direction.
 */
async function readPage<Filter extends object, Item>(
  lists: Database,
  { cursor, limit, sort, ...filter }: Filter & Sorted,
  matching: (filter: Filter) => Matches,
  item: string,
): Promise<Page<Item>> {
  const matches = matching(filter as Filter);
  const field = sort.replace(/^-/, '');
  const column = sortColumns[field];
  const list = [lists.namespace, matches.table, sort, Object.entries(filter).sort()];
  const from = cursor === undefined ? undefined : placeOf(list, cursor, keyChecks[column?.holds ?? 'text']);

  const source = (await areRare(lists, matches))
    ? `(select * from ${matches.table} where ${matches.condition} offset 0) as found`
    : matches.table;
  const key = column?.name ?? sortKeyIn(`${matches.parameter(field)}::text`);
  const [beyond, direction] = (field !== sort) === Boolean(column?.isNegated) ? ['>', 'asc'] : ['<', 'desc'];
  const part = (rank: number, condition: string) => `(
    select ${rank} as part, ${key} as key, * from ${source} where ${matches.condition} and ${condition}
    order by ${key} ${direction}, id ${direction} limit ${limit + 1})`;

  const parts: string[] = [];
  if (!from) parts.push(part(1, `${key} is not null`));
  else if (from.key !== null) {
    parts.push(part(1, `(${key}, id) ${beyond} (${matches.parameter(from.key)}, ${matches.parameter(from.id)})`));
  }
  if (from?.key === null) parts.push(part(2, `${key} is null and id ${beyond} ${matches.parameter(from.id)}`));
  else if (!column?.isAlwaysSet) parts.push(part(2, `${key} is null`));

  // The second part runs only if the first leaves room.
  const rows = await lists.query<{ key: Date | string | number | null; id: string; item: Item }>(
    `select key, id, ${item} as item
     from (select * from (${parts.join(' union all ')}) as parts limit ${limit + 1}) as page
     order by part, key ${direction}, id ${direction}`,
    matches.parameters,
  );
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return {
    items: rows.slice(0, limit).map((row) => row.item),
    next: last ? cursorAt(list, { key: textOf(last.key), id: last.id }) : null,
  };
}

const textOf = (key: Date | string | number | null): Place['key'] =>
  key instanceof Date ? key.toISOString() : (key?.toString() ?? null);

/**
 * PostgreSQL takes a term of which it has no statistics to be in up to one row of 50. For a business key or a name it
 * would walk the whole list in order, hoping to fill a page soon. A sample tells whether that hope is sound.
 */
async function areRare(lists: Database, { table, tsqueries }: Matches): Promise<boolean> {
  if (tsqueries.length === 0) return false;
  const hits = await lists.query(
    `select from ${table}
     tablesample system (least(100, 100.0 * ${sampleBytes} / greatest(pg_relation_size($1::text), 1))) repeatable (0)
     where terms @@ $2::tsquery limit ${hitsIfCommon}`,
    [inNamespace(lists.namespace, table), tsqueries.join(' & ')],
  );
  return hits.length < hitsIfCommon;
}
