import type { CaseFile } from '../cases/case-file.js';
import type { Command } from '../commands.js';
import type { Queries, Transaction } from '../database/database.js';

export const messageStatuses = [
  /** It is on its way to a case, or parked there. */
  'routed',
  /** Nothing waits for it yet. */
  'buffered',
  'broadcasting',
  'delivered',
  /** Nothing came to wait for it within its time to live. */
  'expired',
  /** No case could take it, and it was not to be kept. */
  'unmatched',
  'discarded',
] as const;

/** What has become of a message, and why. */
export interface Fate {
  id: string;
  status: (typeof messageStatuses)[number];
  reason?: string;
  caseId?: string;
  tokenId?: number;
  /** For one that is buffered: it is kept at least this much longer. */
  graceMs?: number;
}

/** For a command that carries a message. Other commands have no row to tell. */
export function noteFate(file: CaseFile, { action }: Command, status: Fate['status'], reason?: string): void {
  if (!('messageId' in action) || !action.messageId) return;
  file.mail.fates.push({ id: action.messageId, status, reason, caseId: file.id });
}

/** The last fate of each message counts. One that leaves its case is routed once more, however late that is. */
export async function saveFates(tx: Transaction, fates: Fate[]): Promise<void> {
  if (fates.length === 0) return;
  await tx.query(
    `update caseline.messages
     set status = fate.status, reason = fate.reason, case_id = fate."caseId",
         token_id = coalesce(fate."tokenId", token_id),
         expires_at = case when fate.status = 'buffered' then greatest(expires_at, now() + coalesce("graceMs", 0) * interval '1 ms')
                           else expires_at end
     from jsonb_to_recordset($1::jsonb) as fate (id uuid, status text, reason text, "caseId" uuid, "tokenId" int, "graceMs" int)
     where messages.id = fate.id and messages.id = any($2::uuid[])`,
    [JSON.stringify([...new Map(fates.map((fate) => [fate.id, fate])).values()]), fates.map(({ id }) => id)],
  );
}

/** Only tidies: routing passes over a message whose time is up, marked or not. Returns how many it marked. */
export async function markExpired(db: Queries, limit: number): Promise<number> {
  const marked = await db.query(
    `update caseline.messages set status = 'expired' where id = any(array(
       select id from caseline.messages where status = 'buffered' and address is not null and expires_at < now()
       order by expires_at limit $1 for update skip locked))
     returning 1`,
    [limit],
  );
  return marked.length;
}
