import type { Entry, HistoryStep } from '../cases/history.js';
import type { Queries } from '../database/database.js';
import { versionOf } from '../models/keys.js';
import { caseNotFound } from '../refusal.js';
import type { HistoryEntry } from '../shapes/history.js';
import { type Page, type Paging, pageOf } from './page.js';

export async function readHistory(db: Queries, caseId: string, paging: Paging): Promise<Page<HistoryEntry>> {
  const rows = await db.query<Pick<Entry, 'sequence' | 'at' | 'steps'>>(
    'select sequence, at, steps from caseline.history where case_id = $1 and sequence > $2 order by sequence limit $3',
    [caseId, paging.cursor ?? 0, paging.limit + 1],
  );
  if (rows.length === 0 && paging.cursor === undefined) throw caseNotFound(caseId);
  const entries = rows.map((row) => ({ ...row, steps: row.steps.map(stepViewOf) }));
  return pageOf(entries, paging, ({ sequence }) => String(sequence));
}

function stepViewOf({
  modelKey,
  at,
  startedAt,
  text: _,
  isPublic: __,
  evidence: ___,
  caseVersion: ____,
  ...step
}: HistoryStep): HistoryEntry['steps'][number] {
  const called = modelKey === undefined ? undefined : versionOf(modelKey);
  return {
    ...step,
    ...(called && { processId: called.type, processVersion: called.version }),
    ...(at !== undefined && { at: new Date(at) }),
    ...(startedAt !== undefined && { startedAt: new Date(startedAt) }),
  };
}
