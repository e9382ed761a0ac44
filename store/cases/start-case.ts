import {
  type Metadata,
  misfitAtStart,
  startCase as startInEngine,
  startsPlainly,
  tidied,
  type Variables,
} from '../../engine/index.js';
import type { Cause } from '../commands.js';
import { checkStartForm } from '../dossier/form-check.js';
import { refuseMisfit } from '../dossier/schema-check.js';
import { newId } from '../ids.js';
import { checkLimits, checkNotDerived } from '../metadata/given.js';
import { refreshMetadata } from '../metadata/refresh.js';
import { caseTypeNotFound, Refusal } from '../refusal.js';
import type { Request } from '../requests.js';
import { checkApplication, checkReadOnly, withApplicant } from '../rights/applications.js';
import type { CaseSummary } from '../shapes/cases.js';
import { checkSize } from '../storable.js';
import { summaryOf } from '../views/cases.js';
import { CaseFile, stepContextOf } from './case-file.js';
import type { CaseRow } from './case-rows.js';
import type { CaseTransaction } from './change-cases.js';
import { adopt } from './run-engine.js';

export interface NewCase {
  type: string;
  businessKey?: string | null;
  dossier?: Variables;
  metadata?: Metadata;
  /** The outsider who starts it. */
  applicant?: string;
  /** Whoever starts it may not set what the schema marks as `readOnly`. */
  heedsReadOnly?: boolean;
  /** The start event, if a timer, a message or a signal starts it. */
  startId?: string;
  /** When the timer that starts it was due. */
  dueAt?: Date;
}

export const startCase = (cause: Cause, newCase: NewCase): Request<CaseSummary> => ({
  perform: async (transaction) => summaryOf((await addCase(transaction, cause, newCase)).row),
  subjectOf: ({ id }) => id,
});

/** Runs a new case until it waits, and adds it to the transaction's files. */
export async function addCase(
  { store, tx, files, pauses, spans }: CaseTransaction,
  cause: Cause,
  { type, businessKey = null, dossier = {}, metadata, applicant, heedsReadOnly, startId, dueAt }: NewCase,
): Promise<CaseFile> {
  const { catalogs, policy } = store;
  checkSize(dossier, 'The dossier', policy.limits);
  const version = (await catalogs.deployedIn(tx)).latestVersionOf(type);
  if (version === undefined) throw caseTypeNotFound(type);
  const caseModels = await catalogs.forCase(tx, { type, version });
  const { model, catalog } = caseModels;
  if (!startId && !startsPlainly(model)) throw noPlainStart(type);
  if (metadata) {
    checkLimits(metadata);
    checkNotDerived(model, metadata);
  }

  const id = newId();
  const context = stepContextOf({ id, businessKey }, catalog, policy, tx.now);
  const start = { dossier, startId, initiator: cause.actor };
  // Whoever sent a message or a signal has had their answer, so that case starts, and has an incident.
  if (!startId) {
    checkStartForm(model, dossier, context);
    refuseMisfit(misfitAtStart(model, start, context));
  }
  if (heedsReadOnly) checkReadOnly(model, {}, dossier);
  if (applicant !== undefined) checkApplication(applicant, model, dossier, context);
  const started = startInEngine(model, start, context);
  const given = { ...started.state, metadata: metadata ? tidied(metadata) : {} };
  const row: CaseRow = {
    id,
    type,
    version,
    lane: cause.lane,
    businessKey,
    metadata: applicant === undefined ? given.metadata : withApplicant(applicant, model, given, context),
    ...started.state,
    dataId: newId(),
    pausedBy: null,
    continuations: 0,
    awaited: null,
    sequence: 0,
    createdAt: tx.now,
    updatedAt: tx.now,
    archivedAt: null,
    erasedAt: null,
  };
  const file = new CaseFile({ row, tasks: [], incidents: [], parked: [] }, caseModels, {
    policy,
    pauses,
    spans,
    now: tx.now,
  });
  file.record(cause, { type: 'CaseStarted', evidence: dueAt && { timer: startId, dueAt: dueAt.getTime() } });
  adopt(file, cause, started);
  files.set(id, file);
  refreshMetadata(file);
  return file;
}

const noPlainStart = (type: string): Refusal =>
  new Refusal(
    'REQUEST_INVALID',
    `Case type "${type}" has several start events, and each waits for a message or a signal.`,
    'Give the model a start event with no trigger.',
  );
