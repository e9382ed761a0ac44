import { isDeepStrictEqual } from 'node:util';
import { deriveMetadata, METADATA_FAILED, tidied, withoutDerived } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import { type IncidentRow, raiseIncident, resolveIncidents, storableFailure } from '../cases/incidents.js';
import { bySystem } from '../commands.js';

const isOurs = ({ failure }: IncidentRow): boolean => failure.code === METADATA_FAILED;

/** Derives the metadata anew if the dossier or the milestones have changed. An archived case has no dossier to do it from. */
export function refreshMetadata(file: CaseFile): void {
  const { models, row, derivedFrom, changes } = file;
  if (!models.model.metadata || row.archivedAt) return;
  if (row.dossier !== derivedFrom || changes.steps.some(({ type }) => type === 'MilestoneReached')) derive(file);
  // Nobody can mend the dossier of a case that has ended, and an open incident would keep it from being archived.
  if (row.status !== 'active') resolveIncidents(file, bySystem(), isOurs);
}

/** Before the case leaves its model: takes out what that has derived, and has the next one derive its own. */
export function forgetDerived(file: CaseFile): void {
  const rules = file.models.model.metadata;
  if (rules) file.row.metadata = tidied(withoutDerived(rules, file.row.metadata));
  resolveIncidents(file, bySystem(), isOurs);
  file.derivedFrom = undefined;
}

/** The incident keeps no command, so nothing waits behind it. */
function derive(file: CaseFile): void {
  const { row } = file;
  const { metadata, failure } = deriveMetadata(file.models.model, row, file.stepContext);
  file.derivedFrom = row.dossier;
  if (!isDeepStrictEqual(metadata, row.metadata)) row.metadata = metadata;
  const message = failure && storableFailure(failure).message;
  resolveIncidents(file, bySystem(), (incident) => isOurs(incident) && incident.failure.message !== message);
  if (failure && ![...file.incidents.values()].some(isOurs))
    raiseIncident(file, bySystem(), { elementId: row.type, failure });
}
