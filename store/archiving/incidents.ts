import type { CaseFile } from '../cases/case-file.js';
import { type IncidentRow, raiseIncident, type TracedFailure } from '../cases/incidents.js';
import { bySystem } from '../commands.js';

// What keeps a case from being archived is an incident of that case, where operators look anyway.

export const byArchiver = bySystem('bulk');

export const hookNotLoaded: TracedFailure = {
  code: 'ARCHIVE_HOOK_NOT_LOADED',
  message: 'This project exports its cases before they are archived, and no processor with that hook is running.',
  fix: 'Start a processor with the project. To do without the hook, write "beforeArchive: null" in caseline.config.ts.',
};

export function archivingFailed(error: unknown): TracedFailure {
  return {
    code: 'ARCHIVING_FAILED',
    message: `The case was not archived: ${error instanceof Error ? error.message : String(error)}`,
    fix: 'Mend the "beforeArchive" hook or what it depends on. It is tried again by itself, and at once on a retry.',
    stack: error instanceof Error ? error.stack : undefined,
  };
}

export const isArchiversOwn = ({ failure: { code } }: IncidentRow): boolean =>
  code === 'ARCHIVING_FAILED' || code === hookNotLoaded.code;

export function reportOnce(file: CaseFile, failure: TracedFailure): void {
  const isKnown = [...file.incidents.values()].some((incident) => incident.failure.code === failure.code);
  if (!isKnown) raiseIncident(file, byArchiver, { failure });
}
