import { linkedCaseIds, type Metadata } from '../../engine/index.js';
import type { CaseTransaction } from '../cases/change-cases.js';
import { Refusal } from '../refusal.js';

/** Those of these ids that name no case. A case's row is never deleted, so the answer needs no lock. */
export async function missingCases({ tx, files }: CaseTransaction, ids: string[]): Promise<Set<string>> {
  const missing = new Set(ids.filter((id) => !files.has(id)));
  if (missing.size === 0) return missing;
  const found = await tx.query<{ id: string }>('select id from caseline.cases where id = any($1::uuid[])', [
    [...missing],
  ]);
  for (const { id } of found) missing.delete(id);
  return missing;
}

export async function checkLinks(transaction: CaseTransaction, given: Metadata): Promise<void> {
  const [missing] = await missingCases(transaction, linkedCaseIds(given));
  if (missing) throw linkedCaseNotFound(missing);
}

export const linkedCaseNotFound = (id: string): Refusal =>
  new Refusal('LINKED_CASE_NOT_FOUND', `A link leads to case ${id}, and there is none.`, 'Check its "caseId".');

/** The condition for the cases that have such a link. An index serves it. */
export function hasLink({ linkedTo, relation }: { linkedTo?: string; relation?: string }, parameters: unknown[]) {
  if (linkedTo === undefined && relation === undefined) return 'true';
  const link = { relation, ...(linkedTo?.includes(':') ? { url: linkedTo } : { caseId: linkedTo?.toLowerCase() }) };
  return `metadata ? 'links' and metadata -> 'links' @> $${parameters.push(JSON.stringify([link]))}::jsonb`;
}
