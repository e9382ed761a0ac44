import { modelKeysIn } from '../../engine/index.js';
import type { CaseContents, CaseFile } from '../cases/case-file.js';
import type { Action } from '../commands.js';
import type { Queries, Transaction } from '../database/database.js';
import type { ParkedRow } from '../lock/parked-rows.js';
import type { Catalogs } from '../models/catalogs.js';
import { keyOf } from '../models/keys.js';
import { caseTypeNotFound, versionNotFound } from '../refusal.js';

// The rules do no I/O, so the model that a case is to go to is loaded before its command runs.

const targetOf = (action: Action): string[] =>
  action.type === 'MigrateCase' ? [keyOf({ type: action.process, version: action.version })] : [];

/** The keys of the models that the case needs besides its own. */
export const otherModelsOf = ({
  row,
  parked,
}: Pick<CaseContents, 'row'> & { parked: Iterable<ParkedRow> }): string[] => [
  ...modelKeysIn(row),
  ...[...parked].flatMap(({ command }) => targetOf(command.action)),
];

export async function loadBeside(catalogs: Catalogs, tx: Transaction, file: CaseFile, keys: string[]): Promise<void> {
  if (keys.length > 0) file.models = await catalogs.forCase(tx, file.row, [...otherModelsOf(file), ...keys]);
}

export const loadTarget = (catalogs: Catalogs, tx: Transaction, file: CaseFile, action: Action): Promise<void> =>
  loadBeside(catalogs, tx, file, targetOf(action));

/** By default the latest. It is fixed when the migration is asked for, so a later deployment does not change it. */
export async function versionToGoTo(db: Queries, process: string, wanted?: number): Promise<number> {
  const [found] = await db.query<{ latest: number | null }>(
    'select max(version) as latest from caseline.case_types where type = $1',
    [process],
  );
  if (!found?.latest) throw caseTypeNotFound(process);
  if (wanted === undefined || wanted <= found.latest) return wanted ?? found.latest;
  throw versionNotFound(process, wanted, found.latest);
}
