import { listComments } from '../records/comments.js';
import { markOf, readHead } from '../records/history-walk.js';
import type { TraceEntry } from '../records/record.types.js';
import { readTimeline } from '../records/timeline.js';
import { traceOf } from '../records/trace.js';
import type { Store } from '../store.js';
import type { CaseRecord } from './archive.types.js';
import { holdsOf } from './holds.js';
import { endOf } from './schedule.js';

const staff = { user: '', isStaff: true };
const whole = { limit: 2 ** 30 };

/** Gives nothing for a case that has been archived or erased meanwhile: an empty record could replace a good export. */
export async function readCaseRecord(store: Store, caseId: string): Promise<CaseRecord | undefined> {
  const { db } = store;
  const head = await readHead(db, caseId);
  const { items: timeline } = await readTimeline(store, head, staff, whole);
  const { items: comments } = await listComments(db, caseId, staff, whole);
  const holds = await holdsOf(db, caseId);
  const trace: TraceEntry[] = [];
  for await (const { item } of traceOf(store, head, markOf())) trace.push(item);
  // Read last, so that all the above was read before any archiving.
  const [found] = await db.query<CaseRecord>(
    `select id, type, version, status, business_key as "businessKey", metadata, created_at as "createdAt",
            ${endOf('cases.id')} as "endedAt", dossier
     from caseline.cases where id = $1 and archived_at is null`,
    [caseId],
  );
  return found && { ...found, tenant: db.namespace, timeline, trace, comments, holds };
}
