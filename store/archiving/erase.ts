import type { CaseFile } from '../cases/case-file.js';
import type { Transaction } from '../database/database.js';
import { onLockedCase, type Request } from '../requests.js';
import { dropData } from './archive.js';
import { requireNoHold } from './holds.js';
import { requireFinished } from './refusals.js';
import { isUnderKey } from './sweep.js';

export interface Erasure {
  caseId: string;
  erasedAt: Date;
}

/**
 * Leaves a tombstone: the case's id, type, status and times, and the numbers of its events. Commands that are still on
 * their way find it, and are refused. To erase it again changes nothing.
 */
export function eraseCase(actor: string, caseId: string): Request<Erasure> {
  const request = onLockedCase(caseId, async (file, { tx }) => {
    const { row, changes, now } = file;
    if (row.erasedAt) return { caseId, erasedAt: row.erasedAt };
    requireFinished(file);
    await requireNoHold(tx, caseId);

    await claimStrays(tx, file);
    await Promise.all([dropData(tx, [file]), dropRecord(tx, file)]);
    file.incidents.clear();
    changes.steps.length = 0;
    file.record({ actor }, { type: 'CaseErased' });
    Object.assign(row, { erasedAt: now, businessKey: null, metadata: {} });
    return { caseId, erasedAt: now };
  });
  return { ...request, subjectOf: () => undefined };
}

/** The history keeps its rows, so that republished events still count from 1 without gaps. */
async function dropRecord(tx: Transaction, { id, now }: CaseFile): Promise<void> {
  await Promise.all([
    tx.query('update caseline.cases set erased_at = $2, business_key = null where id = $1', [id, now]),
    tx.query(`update caseline.history set steps = '[]' where case_id = $1`, [id]),
    tx.query(
      `update caseline.tasks set name = null, holder = null, assignee = null, owner = null, due_at = null, follow_up_at = null
       where case_id = $1`,
      [id],
    ),
    tx.query('delete from caseline.comments where case_id = $1', [id]),
    tx.query('delete from caseline.holds where case_id = $1', [id]),
  ]);
}

/**
 * Messages and dead letters that bear the case's key, but never reached it, are put under its id for the sweep to find.
 * A business key that another case has too may mean that one.
 */
async function claimStrays(tx: Transaction, { id, row: { businessKey } }: CaseFile): Promise<void> {
  const namesakes = await tx.query('select from caseline.cases where business_key = $2 and id <> $1 limit 1', [
    id,
    businessKey,
  ]);
  const keys = businessKey === null || namesakes.length > 0 ? [id] : [id, businessKey];
  await Promise.all([
    tx.query(
      `update caseline.messages set case_id = $1, status = case status when 'buffered' then 'discarded' else status end
       where correlation_key = any($2::text[]) and case_id is null and status <> 'broadcasting'`,
      [id, keys],
    ),
    tx.query(`update caseline.dead_letters set key = convert_to($1, 'UTF8') where ${isUnderKey('$2')}`, [id, keys]),
  ]);
}
