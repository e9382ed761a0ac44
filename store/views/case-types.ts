import { posix } from 'node:path';
import type { Queries } from '../database/database.js';
import { declaredAsUtf8 } from '../deployments/uploads.js';
import { caseTypeNotFound, versionNotFound } from '../refusal.js';
import type { Access } from '../rights/access.js';
import { caseRights } from '../rights/rights.js';
import type { CaseRight } from '../rights/rights.types.js';
import { caseColumns, inSight, typeInSight } from '../rights/sight.js';
import type { CaseTypeView, CaseTypeWithSchema } from '../shapes/case-types.js';
import type { FilesView, FileView } from '../shapes/models.js';
import type { Store } from '../store.js';
import { type Page, type Paging, pageOf } from './page.js';

/** The types that the caller may read, start or deploy, and those of the cases whose people name them. */
function knownTo(access: Access, parameters: unknown[]): string {
  if (access.has('deploy')) return 'true';
  const ownCases = inSight({ of: 'only', types: [], user: access.caller.user }, caseColumns, parameters);
  return `(${typeInSight(access.sight('read'), 'type', parameters)} or ${typeInSight(access.sight('start'), 'type', parameters)}
    or type in (select cases.type from caseline.cases where ${ownCases}))`;
}

type Row = Omit<CaseTypeView, 'rights'>;

const withRights = (access: Access, row: Row): CaseTypeView => ({
  ...row,
  rights: (Object.keys(caseRights) as CaseRight[]).filter((right) => access.may(right, row)),
});

/** The latest version of each. */
export async function listCaseTypes(db: Queries, access: Access, paging: Paging): Promise<Page<CaseTypeView>> {
  const parameters = [paging.cursor ?? '', paging.limit + 1];
  const rows = await db.query<Row>(
    `select distinct on (type) type, version, name, deployed_at as "deployedAt" from caseline.case_types
     where type > $1 and ${knownTo(access, parameters)} order by type, version desc limit $2`,
    parameters,
  );
  return pageOf(
    rows.map((row) => withRights(access, row)),
    paging,
    ({ type }) => type,
  );
}

/** By default the latest version. */
export async function findCaseType(db: Queries, access: Access, type: string, version?: number): Promise<CaseTypeView> {
  const parameters = [type, version ?? 0];
  const [found] = await db.query<Row>(
    `select type, version, name, deployed_at as "deployedAt" from caseline.case_types
     where type = $1 and ${knownTo(access, parameters)} order by version = $2 desc, version desc limit 1`,
    parameters,
  );
  if (!found) throw caseTypeNotFound(type);
  if (version !== undefined && version !== found.version) throw versionNotFound(type, version, found.version);
  return withRights(access, found);
}

export async function readCaseType(
  { db, models }: Store,
  access: Access,
  type: string,
  version?: number,
): Promise<CaseTypeWithSchema> {
  const found = await findCaseType(db, access, type, version);
  return { ...found, dossierSchema: (await models.of(db, found)).dossierSchema?.json ?? null };
}

/** A model has the rules by which cases are decided, so it is for staff and modellers. */
export async function readModelFiles(db: Queries, access: Access, type: string, wanted?: number): Promise<FilesView> {
  const { version } = await findCaseType(db, access, type, wanted);
  if (!access.has('deploy') && !access.may('inspect', { type }))
    throw access.refusal('inspect', `on case type "${type}"`);
  const rows = await db.query<FileView & { isModel: boolean }>(
    `select file.name, content as text, file.name = file_name as "isModel"
     from caseline.case_types, jsonb_each_text(resources || jsonb_build_object(file_name, case_types.digest)) as file (name, digest)
     join caseline.model_files using (digest) where type = $1 and version = $2 order by "isModel" desc, file.name`,
    [type, version],
  );
  const files = rows.map(({ name, text, isModel }) =>
    isModel ? { name: posix.basename(name), text: declaredAsUtf8(text) } : { name, text },
  );
  return { type, version, files };
}
