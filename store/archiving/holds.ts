import type { Queries } from '../database/database.js';
import { newId } from '../ids.js';
import { Refusal } from '../refusal.js';
import { onLockedCase, type Request } from '../requests.js';
import type { Hold } from './archive.types.js';
import { caseIsGone } from './refusals.js';

// A hold is placed, and looked for, under its case's row lock. So of a hold and an archiver, the second finds the first.

const columns = `id, case_id as "caseId", placed_by as "placedBy", placed_at as "placedAt",
                 lifted_by as "liftedBy", lifted_at as "liftedAt"`;

/** A reply is kept for repeats, so it has no reason in it. It says whether the hold came too late for the dossier. */
export type HoldReceipt = Omit<Hold, 'reason'> & { caseArchivedAt: Date | null };

export function placeHold(actor: string, caseId: string, reason: string): Request<HoldReceipt> {
  return onLockedCase(caseId, async (file, { tx }) => {
    if (file.row.erasedAt) throw caseIsGone(file.row);
    const [hold] = await tx.query<HoldReceipt>(
      `insert into caseline.holds (case_id, id, reason, placed_by, placed_at) values ($1, $2, $3, $4, $5)
       returning ${columns}`,
      [caseId, newId(), reason, actor, file.now],
    );
    file.record({ actor }, { type: 'HoldPlaced' });
    return { ...(hold as HoldReceipt), caseArchivedAt: file.row.archivedAt };
  });
}

/** To lift it again changes nothing. */
export function liftHold(actor: string, caseId: string, holdId: string): Request<HoldReceipt> {
  return onLockedCase(caseId, async (file, { tx }) => {
    const [lifted, [hold]] = await Promise.all([
      tx.query(
        `update caseline.holds set lifted_by = $3, lifted_at = $4
         where case_id = $1 and id = $2 and lifted_at is null returning 1`,
        [caseId, holdId, actor, file.now],
      ),
      tx.query<HoldReceipt>(`select ${columns} from caseline.holds where case_id = $1 and id = $2`, [caseId, holdId]),
    ]);
    if (!hold) throw holdNotFound(holdId);
    if (lifted.length > 0) file.record({ actor }, { type: 'HoldLifted' });
    return { ...hold, caseArchivedAt: file.row.archivedAt };
  });
}

export const holdNotFound = (id: string): Refusal =>
  new Refusal('HOLD_NOT_FOUND', `This case has no hold ${id}.`, 'GET /v1/cases/:id/retention lists its holds.');

export const holdsOf = (db: Queries, caseId: string): Promise<Hold[]> =>
  db.query(`select ${columns}, reason from caseline.holds where case_id = $1 order by id`, [caseId]);

/** Those of these locked cases that are on hold. */
export async function heldAmong(tx: Queries, caseIds: string[]): Promise<Set<string>> {
  const rows = await tx.query<{ caseId: string }>(
    'select case_id as "caseId" from caseline.holds where case_id = any($1::uuid[]) and lifted_at is null',
    [caseIds],
  );
  return new Set(rows.map(({ caseId }) => caseId));
}

export async function requireNoHold(tx: Queries, caseId: string): Promise<void> {
  if ((await heldAmong(tx, [caseId])).size === 0) return;
  throw new Refusal(
    'CASE_ON_HOLD',
    `Case ${caseId} is under a legal hold, so nothing of it may be removed.`,
    'GET /v1/cases/:id/retention shows who placed the hold, and why.',
  );
}
