import type { CaseState, Metadata } from '../../engine/index.js';
import type { Lane } from '../../schemas/records.generated.js';
import { arrayAt, Columns } from '../database/columns.js';
import { prepared, type Queries, type Statement, writing } from '../database/database.js';
import type { VariableTypes } from '../external/external.types.js';
import { type CaseData, dataOf } from './case-data.js';
import type { CaseFile } from './case-file.js';

export interface CaseRow extends CaseState {
  id: string;
  type: string;
  version: number;
  lane: Lane;
  businessKey: string | null;
  metadata: Metadata;
  /** Names its dossier and collections as they are now. */
  dataId: string;
  /** Those in which workers have written variables, where the values do not tell. */
  variableTypes?: VariableTypes | null;
  pausedBy: string | null;
  /** How many `Continue` commands are on their way to it. */
  continuations: number;
  /** By lane, the latest command that was sent to it under its lock, until that arrives. */
  awaited: Partial<Record<Lane, string>> | null;
  /** The number of the last history row and event. */
  sequence: number;
  createdAt: Date;
  updatedAt: Date;
  archivedAt: Date | null;
  /** An erased case is archived too. */
  erasedAt: Date | null;
}

const selected = `select id, type, version, status, lane, business_key as "businessKey", metadata, process, data_id as "dataId",
          case when data_id <> all($2::uuid[]) then dossier end as dossier,
          case when data_id <> all($2::uuid[]) then collections end as collections,
          paused_by as "pausedBy", continuations, awaited, sequence, variable_types as "variableTypes",
          created_at as "createdAt", updated_at as "updatedAt", archived_at as "archivedAt", erased_at as "erasedAt"
   from caseline.cases where id = any(${arrayAt(1, 'uuid')})`;

const lock = prepared(
  `${selected}
   order by id -- One lock order, so overlapping batches wait here instead of deadlocking.
   for update`,
);

/** Data that is `known` by its id is not fetched. */
export async function lockCaseRows(db: Queries, ids: Buffer, known: Map<string, CaseData>): Promise<CaseRow[]> {
  return withData(await db.query(lock, [ids, [...known.keys()]]), known);
}

/** For what only looks. */
export async function readCaseRows(db: Queries, ids: string[]): Promise<CaseRow[]> {
  return withData(await db.query(prepared(selected), [ids, []]), new Map());
}

function withData(rows: (CaseRow & CaseData)[], known: Map<string, CaseData>): CaseRow[] {
  return rows.map(({ collections: fetched, ...row }) => {
    const { dossier, collections } = known.get(row.dataId) ?? { dossier: row.dossier, collections: fetched };
    return { ...row, dossier, process: { ...row.process, collections } };
  });
}

const changing = {
  id: 'uuid',
  version: 'int',
  status: 'text',
  metadata: 'jsonb',
  dossier: 'jsonb',
  collections: 'jsonb',
  dataId: 'uuid',
  process: 'jsonb',
  variableTypes: 'jsonb',
  pausedBy: 'text',
  continuations: 'int',
  awaited: 'jsonb',
  sequence: 'int',
  updatedAt: 'timestamptz',
} as const;
const changed = new Columns(changing);
const added = new Columns({
  ...changing,
  type: 'text',
  lane: 'text',
  businessKey: 'text',
  createdAt: 'timestamptz',
});

const insert = prepared(`insert into caseline.cases (${added.names}) select * from ${added.given}`);
const update = prepared(
  `update caseline.cases
   set ${changed.assignmentsBut('id', 'metadata', 'dossier', 'collections')},
       metadata = coalesce(given.metadata, cases.metadata), dossier = coalesce(given.dossier, cases.dossier),
       collections = coalesce(given.collections, cases.collections)
   from ${changed.given} where cases.id = given.id`,
);

/** What has not changed is left out, which spares large data from being stored again. */
function columnsOf({ row, storedState, storedMetadata }: CaseFile) {
  const { dossier, collections } = dataOf(row);
  const stored = storedState && dataOf(storedState);
  return {
    ...row,
    variableTypes: row.variableTypes ?? null,
    process: { ...row.process, collections: undefined },
    metadata: stored && row.metadata === storedMetadata ? null : row.metadata,
    dossier: dossier === stored?.dossier ? null : dossier,
    collections: collections === stored?.collections ? null : collections,
  };
}

export function saveCaseRows(files: CaseFile[]): Statement[] {
  const written = files.filter((file) => file.mustBeWritten);
  return [
    ...writing(insert, written.filter((file) => !file.storedState).map(columnsOf), added.of),
    ...writing(update, written.filter((file) => file.storedState).map(columnsOf), changed.of),
  ];
}
