import {
  type Metadata,
  startCase as startInEngine,
  startsPlainly,
  subscriptionsOf,
  type Variables,
} from '../../engine/index.js';
import type { Cause } from '../commands.js';
import { newId } from '../ids.js';
import { checkMetadataSize } from '../metadata/shape.js';
import { pausesIn } from '../pauses.js';
import { caseTypeNotFound, Refusal } from '../refusal.js';
import type { Request } from '../requests.js';
import { checkSize } from '../storable.js';
import { summaryOf } from '../views/cases.js';
import type { CaseSummary } from '../views/shapes.js';
import { CaseFile, stepContextOf } from './case-file.js';
import type { CaseRow } from './case-rows.js';
import type { CaseTransaction } from './change-cases.js';
import { adopt } from './run-engine.js';

export interface NewCase {
  type: string;
  businessKey?: string | null;
  dossier?: Variables;
  metadata?: Metadata;
}

export function startCase(
  cause: Cause,
  { type, businessKey = null, dossier = {}, metadata = {} }: NewCase,
  startId?: string,
): Request<CaseSummary> {
  async function perform({ store: { models, policy }, tx, files }: CaseTransaction): Promise<CaseSummary> {
    checkSize(dossier, 'The dossier', policy.limits);
    checkMetadataSize(metadata);
    const version = await models.latestVersion(tx, type);
    if (version === undefined) throw caseTypeNotFound(type);
    const caseModels = await models.forCase(tx, { type, version });
    const { model, catalog } = caseModels;
    if (!startId && !startsPlainly(model)) throw noPlainStart(type);

    const id = newId();
    const context = stepContextOf({ id, businessKey }, catalog, policy, tx.now);
    const started = startInEngine(model, { dossier, startId, initiator: cause.actor }, context);
    const row: CaseRow = {
      id,
      type,
      version,
      lane: cause.lane,
      businessKey,
      metadata,
      ...started.state,
      dataId: newId(),
      pausedBy: null,
      continuations: 0,
      sequence: 0,
      createdAt: tx.now,
      updatedAt: tx.now,
      archivedAt: null,
      erasedAt: null,
    };
    // In this transaction a pause can hold up only a message, and most cases begin with none to wait for.
    const pauses = subscriptionsOf(started.state).length > 0 ? await pausesIn(tx) : [];
    const file = new CaseFile({ row, tasks: [], incidents: [], parked: [] }, caseModels, {
      policy,
      pauses,
      now: tx.now,
    });
    file.record(cause, { type: 'CaseStarted' });
    adopt(file, cause, started);
    files.set(id, file);
    return summaryOf(row);
  }
  return { perform, subjectOf: ({ id }) => id };
}

const noPlainStart = (type: string): Refusal =>
  new Refusal(
    'REQUEST_INVALID',
    `Case type "${type}" has several start events, and each waits for a message or a signal.`,
    'Give the model a start event with no trigger.',
  );
