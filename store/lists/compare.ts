import type { Database, Queries } from '../database/database.js';
import { beforeAllIds } from '../ids.js';
import type { Store } from '../store.js';
import { isLater, type Listing, type Stamp } from './listing.js';
import { caseColumns, caseRowsFrom, casesJsonOf, rowOf, taskColumns, taskRowsFrom, tasksJsonOf } from './rows.js';
import { readTruth, type Truth } from './truth.js';

export interface Difference {
  caseId: string;
  /**
   * A case is `missing` or `behind` also while its event is on the way. `wrong` and `stray` are always faults: the
   * lists say what never was, or have a case that does not exist.
   */
  kind: 'missing' | 'behind' | 'wrong' | 'stray';
  /** What the lists should have, and the stamp of what they had. */
  wanted?: Listing;
  found?: Stamp;
}

export interface ComparedPage {
  checked: number;
  differences: Difference[];
  /** Where the next page begins. Null after the last. */
  lastId: string | null;
}

const casesPerPage = 500;
const tasksPerPage = 5000;
const afterAllIds = 'ffffffff-ffff-ffff-ffff-ffffffffffff';

/** Compares the lists with the cases, a page at a time, while both may change. */
export async function* compareLists(store: Pick<Store, 'db' | 'lists'>): AsyncGenerator<ComparedPage> {
  let after: string | null = null;
  do {
    const page: ComparedPage = await comparePage(store, after);
    yield page;
    after = page.lastId;
  } while (after !== null);
}

export async function comparePage(
  { db, lists }: Pick<Store, 'db' | 'lists'>,
  afterId: string | null,
): Promise<ComparedPage> {
  const after = afterId ?? beforeAllIds;
  const lastId = await endOfPage(db, lists, after);
  const range = [after, lastId ?? afterAllIds];
  // The lists first: whatever they hold by right, the cases held before them.
  const earlier = await stampsIn(lists, range);
  const ids = await db.query<{ id: string }>('select id from caseline.cases where id > $1 and id <= $2', range);
  const truth = await readTruth(
    db,
    ids.map(({ id }) => id),
  );
  const current = await lookUp(lists, truth);

  const differences = truth.listings.flatMap((wanted): Difference[] => {
    const verdict = judge(wanted, earlier.get(wanted.id), current.get(wanted.id));
    earlier.delete(wanted.id);
    return verdict ? [{ caseId: wanted.id, wanted, ...verdict }] : [];
  });
  for (const found of earlier.values()) differences.push({ caseId: found.id, kind: 'stray', found });
  return { checked: truth.listings.length, differences, lastId };
}

interface Listed extends Stamp {
  isAlike: boolean;
}

function judge(wanted: Listing, earlier?: Stamp, listed?: Listed): Pick<Difference, 'kind' | 'found'> | undefined {
  if (earlier && (earlier.sequence > wanted.sequence || isLater(earlier, wanted)))
    return { kind: 'wrong', found: earlier };
  if (!listed) return { kind: 'missing' };
  if (listed.sequence < wanted.sequence) return { kind: 'behind' };
  // With a higher number, the case has moved on since it was read.
  if (listed.sequence === wanted.sequence && !listed.isAlike) return { kind: 'wrong', found: listed };
}

/** Either side may have many rows where the other has none. */
async function endOfPage(db: Queries, lists: Queries, after: string): Promise<string | null> {
  const nth = (queries: Queries, table: string, id: string, count: number) =>
    queries.query<{ id: string }>(
      `select ${id} as id from caseline.${table} as rows where rows.${id} > $1 order by rows.${id} offset ${count - 1} limit 1`,
      [after],
    );
  const ends = [
    ...(await nth(db, 'cases', 'id', casesPerPage)),
    ...(await nth(lists, 'listed_cases', 'id', casesPerPage)),
    ...(await nth(lists, 'listed_tasks', 'case_id', tasksPerPage)),
  ];
  return ends.map(({ id }) => id).sort()[0] ?? null;
}

/** Tasks whose case has no document count as a document from before all time. */
async function stampsIn(lists: Queries, range: string[]): Promise<Map<string, Stamp>> {
  const rows = await lists.query<Stamp>(
    `select id, max(epoch)::float8 as epoch, max(sequence) as sequence from (
       select id, epoch, sequence from caseline.listed_cases where id > $1 and id <= $2
       union all select case_id, 0, 0 from caseline.listed_tasks where case_id > $1 and case_id <= $2
     ) as listed group by id`,
    range,
  );
  return new Map(rows.map((row) => [row.id, row]));
}

async function lookUp(lists: Database, { listings, handedIn }: Truth): Promise<Map<string, Listed>> {
  const rows = await lists.query<Listed>(
    `with wanted as (${caseRowsFrom('$1')}), unlike as (
       select coalesce(wanted.case_id, listed.case_id) as id
       from (${taskRowsFrom('$2')}) as wanted
       full join (select * from caseline.listed_tasks where case_id = any($3::uuid[]) and id <> all($4::uuid[])) as listed
         on listed.case_id = wanted.case_id and listed.id = wanted.id
       where ${rowOf('listed', taskColumns)} is distinct from ${rowOf('wanted', taskColumns)})
     select listed.id, listed.epoch::float8, listed.sequence,
            ${rowOf('listed', caseColumns)} is not distinct from ${rowOf('wanted', caseColumns)}
              and listed.id not in (select id from unlike) as "isAlike"
     from wanted, lateral (select * from caseline.listed_cases where id = wanted.id offset 0) as listed`,
    [casesJsonOf(listings), tasksJsonOf(listings), listings.map(({ id }) => id), handedIn],
  );
  return new Map(rows.map((row) => [row.id, row]));
}
