import type { CaseFile } from '../cases/case-file.js';
import type { CaseRow } from '../cases/case-rows.js';
import { Refusal } from '../refusal.js';

export function caseIsGone({ id, archivedAt, erasedAt }: Pick<CaseRow, 'id' | 'archivedAt' | 'erasedAt'>): Refusal {
  return erasedAt
    ? new Refusal('CASE_ERASED', `Case ${id} was erased at ${erasedAt.toISOString()}.`, 'Nothing of it is left.')
    : new Refusal(
        'CASE_ARCHIVED',
        `Case ${id} was archived at ${archivedAt?.toISOString()}, so its dossier and trace are gone.`,
        'Its metadata, timeline and comments can still be read. The rest is in its export, if the project makes one.',
      );
}

/** To cancel is a decision of its own, which runs the model's listeners. It must have committed. */
export function requireFinished({ id, storedState }: CaseFile): void {
  if (storedState && storedState.status !== 'active') return;
  throw new Refusal(
    'CASE_ACTIVE',
    `Case ${id} is still active.`,
    'Let it end, or cancel it: POST /v1/cases/:id/cancel.',
  );
}
