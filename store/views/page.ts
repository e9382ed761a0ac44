import type { Queries } from '../database/database.js';

export interface Paging {
  cursor?: string;
  limit: number;
}

export interface Page<Item> {
  items: Item[];
  next: string | null;
}

/** Makes a page from a query that asked for one row more than the limit, to learn whether there is a next page. */
export function pageOf<Item>(rows: Item[], { limit }: Paging, cursorOf: (item: Item) => string): Page<Item> {
  const items = rows.slice(0, limit);
  const last = items.at(-1);
  return { items, next: rows.length > limit && last ? cursorOf(last) : null };
}

/** A table and a `where` clause, for a list and a batch to share. */
export interface Selection {
  sql: string;
  parameters: unknown[];
}

/** For rows whose ids rise with time. */
export async function readPage<Row extends { id: string }>(
  db: Queries,
  columns: string,
  { sql, parameters }: Selection,
  order: 'oldest first' | 'newest first',
  paging: Paging,
): Promise<Page<Row>> {
  const [cursor, limit] = [1, 2].map((offset) => `$${parameters.length + offset}`);
  const [beyond, direction] = order === 'oldest first' ? ['>', 'asc'] : ['<', 'desc'];
  const rows = await db.query<Row>(
    `select ${columns} from ${sql} and (${cursor}::uuid is null or id ${beyond} ${cursor})
     order by id ${direction} limit ${limit}`,
    [...parameters, paging.cursor, paging.limit + 1],
  );
  return pageOf(rows, paging, ({ id }) => id);
}
