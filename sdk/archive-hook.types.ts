import type { Variables } from '../engine/json.js';
import type { CaseRecord } from '../store/archiving/archive.types.js';
import type { Credentials } from '../streams/worker/handler.types.js';

/**
 * Exports a case. The case is archived only after this has ended without an error. It can be called more than once for
 * a case, so store the record under the case's id. The signal is aborted when its time is up.
 */
export type ArchiveHook<Dossier = Variables> = (
  record: CaseRecord<Dossier>,
  context: {
    signal: AbortSignal;
    /** Of one of the config's `services` that is `usedBy` `beforeArchive`. In an error they are masked. */
    credentials(service: string): Promise<Credentials>;
  },
) => unknown;
