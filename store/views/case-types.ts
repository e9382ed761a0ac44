import { caseTypeNotFound, Refusal } from '../refusal.js';
import type { Store } from '../store.js';
import type { CaseTypeView, CaseTypeWithSchema } from './shapes.js';

/** By default the latest version. */
export async function readCaseType({ db, models }: Store, type: string, version?: number): Promise<CaseTypeWithSchema> {
  const [found] = await db.query<CaseTypeView>(
    `select type, version, name, deployed_at as "deployedAt" from caseline.case_types
     where type = $1 order by version = $2 desc, version desc limit 1`,
    [type, version ?? 0],
  );
  if (!found) throw caseTypeNotFound(type);
  if (version !== undefined && version !== found.version) {
    const message = `Case type "${type}" has no version ${version}.`;
    throw new Refusal('CASE_TYPE_NOT_FOUND', message, `Its latest is ${found.version}.`);
  }
  return { ...found, dossierSchema: (await models.of(db, found)).dossierSchema?.json ?? null };
}
