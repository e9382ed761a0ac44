import { isDeepStrictEqual } from 'node:util';
import {
  type Derived,
  deriveMetadata,
  linkedCaseIds,
  METADATA_FAILED,
  metadataFailed,
  tidied,
} from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import type { CaseTransaction } from '../cases/change-cases.js';
import { type IncidentRow, raiseIncident, resolveIncidents, storableFailure } from '../cases/incidents.js';
import { automaticUser } from '../commands.js';
import { missingCases } from './links.js';

const bySystem = { actor: automaticUser, lane: 'normal' } as const;

/** An archived case has lost its dossier, and keeps its metadata. */
const isStale = ({ models, row, derivedFrom, changes }: CaseFile): boolean =>
  models.model.metadata !== undefined &&
  !row.archivedAt &&
  (row.dossier !== derivedFrom || changes.steps.some(({ type }) => type === 'MilestoneReached'));

/** Derives the metadata of those cases whose dossier or milestones have changed. It asks the database only about new links to cases. */
export async function refreshMetadata(transaction: CaseTransaction, files: Iterable<CaseFile>): Promise<void> {
  const stale = [...files].filter(isStale);
  const derived = new Map(stale.map((file) => [file, deriveMetadata(file.models.model, file.row, file.stepContext)]));
  const newlyLinked = [...derived].flatMap(([{ row }, { metadata }]) => {
    const known = new Set(linkedCaseIds(row.metadata));
    return linkedCaseIds(metadata).filter((id) => !known.has(id));
  });
  const missing = await missingCases(transaction, newlyLinked);
  for (const [file, outcome] of derived) take(file, withoutLinksTo(missing, outcome));
}

function withoutLinksTo(missing: Set<string>, { metadata, failure }: Derived): Derived {
  const { links = [] } = metadata;
  const broken = links.filter((link) => 'caseId' in link && missing.has(link.caseId));
  if (!broken[0]) return { metadata, failure };
  return {
    metadata: tidied({ ...metadata, links: links.filter((link) => !broken.includes(link)) }),
    failure: failure ?? metadataFailed(`The link "${broken[0].relation}" leads to a case that does not exist.`),
  };
}

/** The incident keeps no command, so nothing waits behind it. */
function take(file: CaseFile, { metadata, failure }: Derived): void {
  const { row } = file;
  file.derivedFrom = row.dossier;
  if (!isDeepStrictEqual(metadata, row.metadata)) row.metadata = metadata;
  const isOurs = (incident: IncidentRow) => incident.failure.code === METADATA_FAILED;
  const message = failure && storableFailure(failure).message;
  resolveIncidents(file, bySystem, (incident) => isOurs(incident) && incident.failure.message !== message);
  if (failure && ![...file.incidents.values()].some(isOurs))
    raiseIncident(file, bySystem, { elementId: row.type, failure });
}
