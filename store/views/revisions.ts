import type { Queries } from '../database/database.js';
import { casesMatching } from '../lists/filters.js';
import type { Access } from '../rights/access.js';
import { isEverything } from '../rights/sight.js';

// A revision is a text that changes when what it stands for does. It is cheap to ask for, so a page can wait on it.

export interface WatchedCase {
  id: string;
  /** Else the revision must not tell of internal comments. */
  isForStaff: boolean;
}

/** In their order. */
export async function revisionsOfCases(db: Queries, watched: WatchedCase[]): Promise<string[]> {
  const rows = await db.query<{ revision: string }>(
    `select concat(sequence, '.', (select count(*) + count(removed_by) from caseline.comments
                                   where case_id = watched.id and (is_for_staff or visibility = 'public'))) as revision
     from unnest($1::uuid[], $2::boolean[]) with ordinality as watched (id, is_for_staff, position)
     left join caseline.cases using (id) order by position`,
    [watched.map(({ id }) => id), watched.map(({ isForStaff }) => isForStaff)],
  );
  return rows.map(({ revision }) => revision);
}

/**
 * Of the lists as each of these callers sees them. Those who see alike share a query.
 * It is the time of the latest change, so it misses an earlier one that the projector writes later.
 */
export function revisionsOfLists(lists: Queries, accesses: Access[]): Promise<string[]> {
  const asked = new Map<string, Promise<string>>();
  async function ask(access: Access): Promise<string> {
    const { table, condition, parameters } = casesMatching(access, {});
    const [row] = await lists.query<{ latest: Date | null }>(
      `select max(updated_at) as latest from ${table} where ${condition}`,
      parameters,
    );
    return `${row?.latest?.getTime() ?? 0}`;
  }
  return Promise.all(
    accesses.map((access) => {
      const sight = access.sight();
      const key = JSON.stringify(isEverything(sight) ? null : sight);
      const revision = asked.get(key) ?? ask(access);
      asked.set(key, revision);
      return revision;
    }),
  );
}
