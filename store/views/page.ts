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
