import { type CaseState, subscriptionsOf, type TokenId } from '../../engine/index.js';
import type { CaseFile } from '../cases/case-file.js';
import { prepared, type Statement, type Transaction } from '../database/database.js';

interface TimerRow {
  caseId: string;
  tokenId: TokenId;
  dueAt: Date;
}

function timersOf(caseId: string, state: CaseState | undefined): Map<TokenId, TimerRow> {
  const timers = new Map<TokenId, TimerRow>();
  for (const { tokenId, trigger } of state ? subscriptionsOf(state) : []) {
    if (trigger.kind === 'timer') timers.set(tokenId, { caseId, tokenId, dueAt: new Date(trigger.dueAt) });
  }
  return timers;
}

/** Adds a row for each timer that the cases have gained, and deletes those of the timers that they have lost. */
export function saveTimers(files: CaseFile[]): Statement[] {
  const gained: TimerRow[] = [];
  const lost: TimerRow[] = [];
  for (const { id, state, storedState } of files) {
    const [before, after] = [timersOf(id, storedState), timersOf(id, state)];
    for (const [tokenId, timer] of after) if (!before.has(tokenId)) gained.push(timer);
    for (const [tokenId, timer] of before) if (!after.has(tokenId)) lost.push(timer);
  }
  if (gained.length + lost.length === 0) return [];
  const sql = prepared(
    `with lost as (
       delete from caseline.timers using jsonb_to_recordset($2::jsonb) as lost ("caseId" uuid, "tokenId" int)
       where (case_id, token_id) = ("caseId", "tokenId")
     )
     insert into caseline.timers (case_id, token_id, due_at)
     select * from jsonb_to_recordset($1::jsonb) as gained ("caseId" uuid, "tokenId" int, "dueAt" timestamptz)`,
  );
  return [[sql, [JSON.stringify(gained), JSON.stringify(lost)]]];
}

/** Deletes the due timers of these locked cases and returns them, earliest first. So each fires once, and never early. */
export function takeDueTimers(tx: Transaction, caseIds: string[]): Promise<Omit<TimerRow, 'dueAt'>[]> {
  return tx.query(
    `with due as (delete from caseline.timers where case_id = any($1::uuid[]) and due_at <= now() returning *)
     select case_id as "caseId", token_id as "tokenId" from due order by due_at, token_id`,
    [caseIds],
  );
}
