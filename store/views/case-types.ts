import type { Queries } from '../database/database.js';
import { caseTypeNotFound, Refusal } from '../refusal.js';
import type { Access } from '../rights/access.js';
import { caseColumns, inSight, typeInSight } from '../rights/sight.js';
import type { Store } from '../store.js';
import { type Page, type Paging, pageOf } from './page.js';
import type { CaseTypeView, CaseTypeWithSchema } from './shapes.js';

/** The types that the caller may read, start or deploy, and those of the cases whose people name them. */
function knownTo(access: Access, parameters: unknown[]): string {
  if (access.has('deploy')) return 'true';
  const ownCases = inSight({ of: 'only', types: [], user: access.caller.user }, caseColumns, parameters);
  return `(${typeInSight(access.sight('read'), 'type', parameters)} or ${typeInSight(access.sight('start'), 'type', parameters)}
    or type in (select cases.type from caseline.cases where ${ownCases}))`;
}

/** The latest version of each. */
export async function listCaseTypes(db: Queries, access: Access, paging: Paging): Promise<Page<CaseTypeView>> {
  const parameters = [paging.cursor ?? '', paging.limit + 1];
  const rows = await db.query<CaseTypeView>(
    `select distinct on (type) type, version, name, deployed_at as "deployedAt" from caseline.case_types
     where type > $1 and ${knownTo(access, parameters)} order by type, version desc limit $2`,
    parameters,
  );
  return pageOf(rows, paging, ({ type }) => type);
}

/** By default the latest version. */
export async function readCaseType(
  { db, models }: Store,
  access: Access,
  type: string,
  version?: number,
): Promise<CaseTypeWithSchema> {
  const parameters = [type, version ?? 0];
  const [found] = await db.query<CaseTypeView>(
    `select type, version, name, deployed_at as "deployedAt" from caseline.case_types
     where type = $1 and ${knownTo(access, parameters)} order by version = $2 desc, version desc limit 1`,
    parameters,
  );
  if (!found) throw caseTypeNotFound(type);
  if (version !== undefined && version !== found.version) {
    const message = `Case type "${type}" has no version ${version}.`;
    throw new Refusal('CASE_TYPE_NOT_FOUND', message, `Its latest is ${found.version}.`);
  }
  return { ...found, dossierSchema: (await models.of(db, found)).dossierSchema?.json ?? null };
}
