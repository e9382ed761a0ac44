import type { Queries, Transaction } from '../database/database.js';

/** How one binding tells repeats. */
export interface Window {
  binding: string;
  hours: number;
}

export interface Sighting {
  /** A UUID, alike for all copies of a record and for no other binding's. */
  id: string;
  timestamp: number;
}

/**
 * Returns the ids not seen before, and the time up to which that says nothing, because ids may have been forgotten.
 * Call it in the transaction that holds the records' effects, so a rollback forgets them too.
 */
export async function noteSeen(
  tx: Transaction,
  { binding, hours }: Window,
  sightings: Sighting[],
): Promise<{ unseen: Set<string>; horizon: number }> {
  const [noted, [forgotten]] = await Promise.all([
    // A later copy prolongs the stay. Otherwise a rewind could find that copy within the window, and its id gone.
    tx.query<{ id: string; isNew: boolean }>(
      `insert into caseline.inbound_seen as seen (id, binding, newest_copy_at, expires_at)
       select id, $1, at, greatest(at, now()) + $2 * interval '1 hour'
       from (select id, 'epoch'::timestamptz + max(ms) * interval '1 ms' as at
             from unnest($3::uuid[], $4::bigint[]) as copy (id, ms) group by id) as record
       order by id -- One lock order, so overlapping batches wait here instead of deadlocking.
       on conflict (id) do update
         set newest_copy_at = excluded.newest_copy_at, expires_at = greatest(seen.expires_at, excluded.expires_at)
         where excluded.newest_copy_at > seen.newest_copy_at
       returning id, xmax = 0 as "isNew"`,
      [binding, hours, sightings.map(({ id }) => id), sightings.map(({ timestamp }) => timestamp)],
    ),
    // A statement of its own, so that it sees a pruning for which the first has waited.
    tx.query<{ through: Date }>(
      'select forgotten_through as through from caseline.inbound_horizons where binding = $1',
      [binding],
    ),
  ]);
  return {
    unseen: new Set(noted.filter(({ isNew }) => isNew).map(({ id }) => id)),
    horizon: Math.max(tx.now.getTime() - hours * 3_600_000, forgotten?.through.getTime() ?? 0),
  };
}

/** For records that were noted in this transaction and then refused, so that a replay can still apply them. */
export async function forgetSeen(tx: Transaction, ids: string[]): Promise<void> {
  if (ids.length > 0) await tx.query('delete from caseline.inbound_seen where id = any($1::uuid[])', [ids]);
}

/** Forgets the ids whose window has ended, and returns how many. */
export async function pruneSeen(db: Queries, limit: number): Promise<number> {
  const [pruned] = await db.query<{ count: number }>(
    `with pruned as (
       delete from caseline.inbound_seen where id = any(array(
         select id from caseline.inbound_seen where expires_at < now() order by expires_at limit $1 for update skip locked))
       returning binding, newest_copy_at
     ), moved as (
       insert into caseline.inbound_horizons as horizon (binding, forgotten_through)
       select binding, max(newest_copy_at) from pruned group by binding order by binding
       on conflict (binding) do update
         set forgotten_through = greatest(horizon.forgotten_through, excluded.forgotten_through)
     )
     select count(*)::int from pruned`,
    [limit],
  );
  return pruned?.count ?? 0;
}
