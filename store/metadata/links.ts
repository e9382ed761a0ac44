import type { Queries } from '../database/database.js';
import { Refusal } from '../refusal.js';
import { caseColumns, caseInSight, inSight, isEverything, type Sight } from '../rights/sight.js';

/** The first of these ids that names no case in sight. It takes no lock: a link may outlive its case anyway. */
export async function firstUnseen(db: Queries, sight: Sight, ids: string[]): Promise<string | undefined> {
  if (ids.length === 0) return undefined;
  const parameters: unknown[] = [ids];
  const seen = await db.query<{ id: string }>(
    `select id from caseline.cases where id = any($1::uuid[]) and ${inSight(sight, caseColumns, parameters)}`,
    parameters,
  );
  return ids.find((id) => !seen.some((row) => row.id === id));
}

export const linkedCaseNotFound = (id: string): Refusal =>
  new Refusal('LINKED_CASE_NOT_FOUND', `A link leads to case ${id}, and there is none.`, 'Check its "caseId".');

interface LinkFilter {
  linkedTo?: string;
  relation?: string;
}

/** The condition for the cases that have such a link. An index serves it. A link to a case out of sight does not count. */
export function hasLink({ linkedTo, relation }: LinkFilter, sight: Sight, parameters: unknown[]): string {
  if (linkedTo === undefined && relation === undefined) return 'true';
  const link = { relation, ...(linkedTo?.includes(':') ? { url: linkedTo } : { caseId: linkedTo?.toLowerCase() }) };
  const wanted = `$${parameters.push(JSON.stringify([link]))}::jsonb`;
  const isLinked = `metadata ? 'links' and metadata -> 'links' @> ${wanted}`;
  if (isEverything(sight)) return isLinked;
  return `${isLinked} and exists (
    select from jsonb_array_elements(metadata -> 'links') as link
    where link @> (${wanted} -> 0) and (link ? 'url' or ${caseInSight(sight, `(link ->> 'caseId')::uuid`, parameters)}))`;
}
