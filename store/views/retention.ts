import { holdsOf } from '../archiving/holds.js';
import type { Database } from '../database/database.js';
import { caseNotFound } from '../refusal.js';
import type { RetentionView } from '../shapes/records.js';

export async function readRetention(db: Database, caseId: string): Promise<RetentionView> {
  const [[found], holds] = await db.snapshot((snapshot) => [
    snapshot.query<Omit<RetentionView, 'holds'>>(
      `select id as "caseId", (select due_at from caseline.archivals where case_id = $1) as "dueAt",
              archived_at as "archivedAt", erased_at as "erasedAt",
              exists (select from caseline.sweeps where case_id = $1) as "hasCopiesLeft"
       from caseline.cases where id = $1`,
      [caseId],
    ),
    holdsOf(snapshot, caseId),
  ]);
  if (!found) throw caseNotFound(caseId);
  return { ...found, holds };
}
