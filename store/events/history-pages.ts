import { type Entry, processOf } from '../cases/history.js';
import type { Queries } from '../database/database.js';
import { keyOf } from '../models/keys.js';
import type { Models } from '../models/models.js';
import { caseNotFound, caseTypeNotFound } from '../refusal.js';
import { caseColumns, everything, inSight, type Sight } from '../rights/sight.js';

// The history of many cases, a page at a time: case after case in the order of their ids.

export interface HistoryFilter {
  sight?: Sight;
  type?: string;
  status?: Entry['status'];
  caseId?: string;
  afterCaseId?: string;
  createdFrom?: string;
  createdBefore?: string;
}

/** What is left to read of some cases: the first from after `sequence`, the others wholly. */
export interface Unread {
  caseIds: string[];
  sequence: number;
}

export const entryRowColumns = `id, type, version, business_key as "businessKey", metadata, created_at as "createdAt",
                                archived_at as "archivedAt", erased_at as "erasedAt"`;

const casesAtOnce = 100;
const entriesPerPage = 250;

/** A misspelt name must not look like an empty history. */
export async function checkFilter(db: Queries, { type, caseId }: HistoryFilter): Promise<void> {
  const lacks = async (rows: string, name: string) => (await db.query(`select from ${rows}`, [name])).length === 0;
  if (type !== undefined && (await lacks('caseline.case_types where type = $1', type))) throw caseTypeNotFound(type);
  if (caseId !== undefined && (await lacks('caseline.cases where id = $1', caseId))) throw caseNotFound(caseId);
}

/** Ends at the case that is the youngest when it begins, so it ends however fast cases are started. */
export async function* selectCases(db: Queries, filter: HistoryFilter): AsyncGenerator<Unread> {
  const { sight = everything, type, status, caseId, createdFrom, createdBefore } = filter;
  const [youngest] = await db.query<{ id: string }>('select id from caseline.cases order by id desc limit 1');
  for (let after = filter.afterCaseId; ; ) {
    const parameters = [youngest?.id, after, caseId, type, status, createdFrom, createdBefore];
    const cases = await db.query<{ id: string }>(
      `select id from caseline.cases
       where id <= $1 and ($2::uuid is null or id > $2) and ($3::uuid is null or id = $3)
         and ($4::text is null or type = $4) and ($5::text is null or status = $5)
         and ($6::timestamptz is null or created_at >= $6) and ($7::timestamptz is null or created_at < $7)
         and ${inSight(sight, caseColumns, parameters)}
       order by id limit ${casesAtOnce}`,
      parameters,
    );
    if (cases.length === 0) return;
    yield { caseIds: cases.map(({ id }) => id), sequence: 0 };
    after = cases.at(-1)?.id;
  }
}

/** The cases are read anew for each page, since one may have been erased or deleted. Also loads the models that the steps name. */
export async function readEntries(
  db: Queries,
  models: Models,
  { caseIds, sequence }: Unread,
): Promise<{ entries: Entry[]; rest?: Unread }> {
  const rows = await db.query<Omit<Entry, 'row'> & { index: number; version: number }>(
    `select position::int - 1 as index, sequence, at, status, version, steps
     from unnest($1::uuid[]) with ordinality as wanted (id, position), lateral (
       select * from caseline.history
       where case_id = wanted.id and sequence > case when position = 1 then $2 else 0 end
       order by sequence limit ${entriesPerPage}
     ) as history order by position, sequence limit ${entriesPerPage}`,
    [caseIds, sequence],
  );
  const cases = await db.query<Entry['row']>(
    `select ${entryRowColumns} from caseline.cases where id = any($1::uuid[])`,
    [caseIds.slice(0, (rows.at(-1)?.index ?? -1) + 1)],
  );
  const byId = new Map<string | undefined, Entry['row']>(cases.map((row) => [row.id, row]));
  const entries = rows.flatMap(({ index, version, ...entry }) => {
    const row = byId.get(caseIds[index]);
    return row ? { ...entry, row: { ...row, version } } : [];
  });
  const keys = entries.flatMap(({ row, steps }) => steps.map((step) => keyOf(processOf(row, step))));
  await models.loadAll(db, new Set(keys));
  const last = rows[entriesPerPage - 1];
  return { entries, rest: last && { caseIds: caseIds.slice(last.index), sequence: last.sequence } };
}
