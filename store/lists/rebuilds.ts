import { isolateFaults } from '../commits/isolate-faults.js';
import type { Queries } from '../database/database.js';
import { currentEpoch } from '../events/epoch.js';
import type { RebuildView } from '../shapes/lists.js';
import type { Store } from '../store.js';
import { comparePage, type Difference } from './compare.js';
import { writeListings } from './rows.js';
import { readTruth } from './truth.js';

// A rebuild compares the lists with the cases and mends them in place, so readers never lose what was right.

/** It only keeps processes from doing the same page. If two do, no harm is done. */
const lease = '5 seconds';

export interface LeasedPage {
  id: string;
  afterId: string | null;
}

export interface Progress extends Pick<RebuildView, 'checked' | 'written' | 'removed'> {
  lastId: string | null;
  failures: { caseId: string; error: Error }[];
}

/** It takes the place of one that is under way, which may have passed what is now to be mended. */
export async function requestRebuild(lists: Queries, id: string, user: string): Promise<void> {
  await lists.query('insert into caseline.rebuilds (id, requested_by) values ($1, $2) on conflict do nothing', [
    id,
    user,
  ]);
}

export async function latestRebuild(lists: Queries): Promise<RebuildView> {
  const [rebuild] = await lists.query<RebuildView>(
    `select id, case when ended_at is not null then 'completed' when leased_until = '-infinity' then 'waiting'
                     else 'running' end as status,
            requested_by as "requestedBy", requested_at as "requestedAt", ended_at as "endedAt",
            checked, written, removed, failed
     from caseline.rebuilds order by position desc limit 1`,
  );
  return rebuild as RebuildView;
}

/** Until then, the lists may lack cases that are older than they are. */
export async function wereEverBuilt(lists: Queries): Promise<boolean> {
  return (await lists.query('select from caseline.rebuilds where ended_at is not null limit 1')).length > 0;
}

export async function leasePage(lists: Queries): Promise<LeasedPage | undefined> {
  const [page] = await lists.query<LeasedPage>(
    `update caseline.rebuilds set leased_until = now() + interval '${lease}'
     where position = (select max(position) from caseline.rebuilds) and ended_at is null and leased_until <= now()
     returning id, after_id as "afterId"`,
  );
  return page;
}

export async function rebuildPage(store: Pick<Store, 'db' | 'lists'>, { id, afterId }: LeasedPage): Promise<Progress> {
  const { db, lists } = store;
  if (afterId === null) {
    await lists.query('update caseline.rebuilds set epoch = $2 where id = $1', [id, await currentEpoch(db)]);
  }
  const failures: Progress['failures'] = [];

  async function mend(differences: Difference[]): Promise<void> {
    const listings = differences.flatMap(({ wanted }) => wanted ?? []);
    const disbelieved = differences.flatMap(({ found }) => found ?? []);
    await writeListings(lists, listings, disbelieved);
    // Until now, a number that was too high has made the projector skip the events of its case.
    const wrong = differences.flatMap(({ caseId, kind }) => (kind === 'wrong' ? caseId : []));
    if (wrong.length > 0) await writeListings(lists, (await readTruth(db, wrong)).listings);
  }

  const { checked, differences, lastId } = await comparePage(store, afterId);
  await isolateFaults(differences, mend, ({ caseId }, error) => void failures.push({ caseId, error }));
  const removed = differences.filter(({ kind }) => kind === 'stray').length;
  return { checked, written: differences.length - removed - failures.length, removed, failures, lastId };
}

export async function finishPage(lists: Queries, { id, afterId }: LeasedPage, progress: Progress): Promise<void> {
  const { lastId, checked, written, removed, failures } = progress;
  await lists.query(
    `update caseline.rebuilds
     set after_id = $3, leased_until = now(), ended_at = case when $3::uuid is null then now() end,
         checked = checked + $4, written = written + $5, removed = removed + $6, failed = failed + $7
     where id = $1 and after_id is not distinct from $2 and ended_at is null`,
    [id, afterId, lastId, checked, written, removed, failures.length],
  );
}
