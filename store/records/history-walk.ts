import type { Element, Place } from '../../engine/index.js';
import type { CaseRow } from '../cases/case-rows.js';
import { type Entry, processOf, type Versioned } from '../cases/history.js';
import type { Queries } from '../database/database.js';
import { keyOf } from '../models/keys.js';
import { caseNotFound } from '../refusal.js';
import type { Store } from '../store.js';
import type { Page, Paging } from '../views/page.js';

// The timeline and the trace are both readings of one case's history.

export type CaseHead = Pick<CaseRow, 'id' | 'type' | 'version' | 'metadata' | 'archivedAt' | 'erasedAt'>;

export async function readHead(db: Queries, caseId: string): Promise<CaseHead> {
  const [head] = await db.query<CaseHead>(
    `select id, type, version, metadata, archived_at as "archivedAt", erased_at as "erasedAt"
     from caseline.cases where id = $1`,
    [caseId],
  );
  if (!head) throw caseNotFound(caseId);
  return head;
}

/** A row of the history, and a place in it. As a cursor it is written with a dot between them. */
export type Mark = [sequence: number, index: number];

export const markPattern = '^\\d{1,9}\\.\\d{1,15}$';

export const markOf = (cursor = '0.0'): Mark => cursor.split('.').map(Number) as Mark;

export const compareMarks = (one: Mark, other: Mark): number => one[0] - other[0] || one[1] - other[1];

export interface Marked<Item> {
  mark: Mark;
  item: Item;
}

/** `isCutShort` says that more follow, although these do not fill the page. */
export function pageOfMarked<Item>(found: Marked<Item>[], { limit }: Paging, isCutShort = false): Page<Item> {
  const page = found.slice(0, limit);
  const last = found.length > limit || isCutShort ? page.at(-1) : undefined;
  return { items: page.map(({ item }) => item), next: last?.mark.join('.') ?? null };
}

type Row<Column extends 'steps' | 'trace'> = Pick<Entry, 'sequence' | 'at'> & { parts: NonNullable<Entry[Column]> };

const rowsAtOnce = 50;

/** Gives the rows that have something in this column, from this sequence on. Each part gets its version, which is loaded. */
export async function* walkHistory<Column extends 'steps' | 'trace'>(
  { db, models }: Store,
  head: CaseHead,
  column: Column,
  from: number,
): AsyncGenerator<Row<Column>[]> {
  for (let next: number | undefined = from; next !== undefined; ) {
    const rows: (Row<Column> & { version: number })[] = await db.query(
      `select sequence, at, version, ${column} as parts from caseline.history
       where case_id = $1 and sequence >= $2 and ${column} is not null order by sequence limit ${rowsAtOnce}`,
      [head.id, next],
    );
    for (const { version, parts } of rows) for (const part of parts) part.caseVersion ??= version;
    await models.loadAll(db, new Set(rows.flatMap(({ parts }) => parts.map((part) => keyOf(processOf(head, part))))));
    yield rows;
    const last = rows[rowsAtOnce - 1];
    next = last && last.sequence + 1;
  }
}

export const elementAt = ({ models }: Store, head: CaseHead, place: Partial<Place> & Versioned): Element | undefined =>
  place.elementId === undefined ? undefined : models.elementOf(keyOf(processOf(head, place)), place.elementId);

/** Modellers break names into lines to fit their boxes. */
export const nameOnOneLine = (name: string | null | undefined): string | null =>
  name?.replace(/\s+/g, ' ').trim().slice(0, 255) || null;
