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
  /** Its namespace. */
  tenant: string;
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

/** The project's hook, once it has been given its credentials. */
export type EquippedHook = (record: CaseRecord, context: { signal: AbortSignal }) => unknown;
