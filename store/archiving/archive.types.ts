import type { Variables } from '../../engine/json.js';
import type { Metadata } from '../../engine/metadata/metadata.js';
import type { Comment, TimelineEntry, TraceEntry } from '../records/record.types.js';

export interface Hold {
  id: string;
  caseId: string;
  reason: string;
  placedBy: string;
  placedAt: Date;
  liftedBy: string | null;
  liftedAt: Date | null;
}

/** All that is on record of a finished case. `JSON.stringify` can write it. */
export interface CaseRecord<Dossier = Variables> {
  /** The namespace, which tells tenants apart. */
  namespace: string;
  id: string;
  type: string;
  version: number;
  status: 'completed' | 'cancelled';
  businessKey: string | null;
  metadata: Metadata;
  createdAt: Date;
  endedAt: Date;
  dossier: Dossier;
  timeline: TimelineEntry[];
  trace: TraceEntry[];
  comments: Comment[];
  /** Those that were lifted. */
  holds: Hold[];
}

/**
 * Exports a case. The case is archived only after this has ended without an error. It can be called more than once for
 * a case, so store the record under the case's id. The signal is aborted when its time is up.
 */
export type ArchiveHook<Dossier = Variables> = (
  record: CaseRecord<Dossier>,
  context: { signal: AbortSignal },
) => unknown;
