import { type Edit, edited } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import { adopt, decide } from '../cases/run-engine.js';
import type { Cause } from '../commands.js';
import { checkSize } from '../storable.js';
import { checkFit } from './schema-check.js';

/**
 * The one way in which the dossier is changed from outside a task, by a patch or by an operator. Checks the edit, and
 * returns what carries it out. A save point follows it, so whatever it sets moving can fail without undoing it.
 */
export function planEdit(file: CaseFile, cause: Cause, edit: Edit): () => void {
  const command = { type: 'SetVariables', variables: edit.variables, removed: edit.removed } as const;
  checkEditedSize(file, edit);
  checkFit(file, command);
  return () => {
    const outcome = decide(file, command);
    file.record(cause, { type: 'DossierEdited' });
    adopt(file, cause, outcome);
  };
}

export function checkEditedSize({ row, policy }: CaseFile, edit: Edit): void {
  checkSize(edited(row.dossier, edit), 'With this data the dossier', policy.limits);
}
