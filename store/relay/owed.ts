/**
 * SQL for the first rows of the outbox that the poller owes, in order, for a query that has `caseline.relay` in scope.
 * Each owed range is one probe of the primary key, however many rows the outbox keeps.
 */
export const firstOwed = (columns: string, limit: number | string): string => `
  select found.* from unnest(relay.owed) as range, lateral (
    select ${columns} from caseline.outbox
    where seq >= lower(range) and seq < coalesce(upper(range), 9223372036854775807)
    order by seq limit ${limit}
  ) as found
  order by found.seq limit ${limit}`;
